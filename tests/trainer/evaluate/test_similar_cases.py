from click.testing import CliRunner

from trainer.commands import main


def test_the_protocol_scores_simulated_loops_above_chance():
    arguments = ["evaluate", "similar-cases", "--development", "--seeds", "1", "--assets", "50"]
    result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    scores = {line[:42].strip(): float(line[42:48]) for line in result.output.splitlines()[1:]}
    assert scores["alarm page"] > 0.5  # chance is 0.1
    assert scores["joint space, signal to signal"] > 0.5
    assert scores["phrase search"] > 0.2
