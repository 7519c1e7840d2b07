import numpy as np
import polars as pl
import pytest

from edge_agent.core.errors import PlantwatchError
from edge_agent.files import ReadOptions, parse_numbers, parse_times, read_table


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ('Orders\n\nasset;text\n007; 2" valve \n8;"a\nb"\n', [("007", '2" valve'), ("8", "a\nb")]),
        (
            "file,label,rpm\na.csv,,\nb.csv,normal,9\n",
            [("a.csv", None, None), ("b.csv", "normal", "9")],
        ),
        ("file,label\n1.csv,\n2.csv,normal\n", [("1.csv", None), ("2.csv", "normal")]),
        ("text\nnoisy, hot; replaced\n", [("noisy, hot; replaced",)]),
        ('text\n"a\nb"\n\n123\n', [("a\nb",), (None,), ("123",)]),
        ("text\n\n123\n\n45\n", [(None,), ("123",), (None,), ("45",)]),
        ("id,text,cost\n,,€\n1,hot,5\nTotal,,5\n", [("1", "hot", "5")]),
        ("by,text,cost\nKim,hot,5\nMax,loud,6\n", [("Kim", "hot", "5"), ("Max", "loud", "6")]),
        (
            'id\ttext\nA\t"A" train\nB\t"open\nC\t4" valve\nD\t"a\nb"\n',
            [("A", '"A" train'), ("B", '"open'), ("C", '4" valve'), ("D", "a\nb")],
        ),
        ("text\nnoisy\nTotal\n", [("noisy",), ("Total",)]),
        ("text\nnoisy\n123\n45\n", [("noisy",), ("123",), ("45",)]),
        ("id,text\nA,noisy\n2,hot\n3,loud\n", [("A", "noisy"), ("2", "hot"), ("3", "loud")]),
    ],
)
def test_cells_stay_text(tmp_path, text, rows):
    (tmp_path / "a.csv").write_text(text)
    assert read_table(tmp_path / "a.csv", keep_blank_rows=True).rows() == rows


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"a,b\n1,2\n3,4\n5,6,7\n", "line 4 has 3 fields"),
        (b'a,b\n1,2\n3,"4\n5,6\n', "line 3 has an unmatched quote"),
        (b"a,b\n1,\xb0C\n", "--encoding cp1252"),
        (b"a" * 2**21, "characters in a line"),
    ],
    ids=["fields", "quote", "encoding", "line"],
)
def test_malformed_text_is_rejected(tmp_path, content, cause):
    (tmp_path / "a.csv").write_bytes(content)
    with pytest.raises(PlantwatchError, match=cause):
        read_table(tmp_path / "a.csv")


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1,234.5", "Bad", "inf"], [1234.5, np.nan, np.nan]),
        (["1.234,5", "1\xa0234,5", "7"], [1234.5, 1234.5, 7]),
        (["(1.5)", "1.5-", "−1.5", "１２"], [-1.5, -1.5, -1.5, 12]),
    ],
)
def test_number_formats(cells, expected):
    np.testing.assert_array_equal(parse_numbers(pl.Series(cells)), expected)


@pytest.mark.parametrize(("cells", "separator"), [(["1,797"], "."), (["1.797", "900"], ",")])
def test_ambiguous_separator_requires_decimal_option(cells, separator):
    with pytest.raises(PlantwatchError, match="--decimal"):
        parse_numbers(pl.Series(cells))
    assert parse_numbers(pl.Series(cells), ReadOptions(decimal=separator))[0] == 1797


def test_month_names_in_european_languages():
    cells = ["1.Mrz.2024", "1 maj 2024", "1 juil. 2024", "01-AOÛ-24", "1 ott 2024", "Dec 1, 2024"]
    days = parse_times(pl.Series(cells)).astype("M8[s]").tolist()
    assert [day.month for day in days] == [3, 5, 7, 8, 10, 12]
    assert np.isnan(parse_times(pl.Series(["1 May 2024", "1 jui 2024"]))[1])


def test_date_order_comes_from_the_whole_column_or_the_option():
    february_1 = 1706745600
    assert parse_times(pl.Series(["01/02/2024", "13/02/2024"]))[0] == february_1
    assert parse_times(pl.Series(["2/1/2024", "2/13/2024"]))[0] == february_1
    assert parse_times(pl.Series(["01/02/2024"]), ReadOptions(date_order="dmy"))[0] == february_1
    for cells in (["01/02/2024"], ["13/02/2024", "02/13/2024"]):
        with pytest.raises(PlantwatchError, match="--date-order"):
            parse_times(pl.Series(cells))


@pytest.mark.parametrize(
    ("name", "column", "first_date"),
    [
        ("excavators", "BscStartDate", "2004-07-01"),
        ("semicolons", "Report date", "2020-03-23T15:19"),
        ("wide", "Work_Order_Basic_Start_Date", "2001-09-13"),
    ],
)
def test_real_work_orders(real_data, name, column, first_date):
    time_s = parse_times(read_table(real_data / f"exports/work_orders_{name}.csv")[column])
    assert np.isfinite(time_s).all()
    assert np.datetime64(int(time_s[0]), "s") == np.datetime64(first_date)
