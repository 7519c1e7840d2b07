import ssl

import pytest
from pydantic import TypeAdapter, ValidationError

from edge_agent.settings.base import Name
from edge_agent.settings.connections import BrokerConfig


@pytest.mark.parametrize(
    "name", ["P7 ", " P7", "P7\xa0", "\ufeffP7", "P\uffff", "P\ufdd0", "P\U0001fffe", "P\ud800"]
)
def test_a_name_that_is_unsafe_in_a_topic_is_refused(name):
    with pytest.raises(ValidationError):
        TypeAdapter(Name).validate_python(name)
    assert TypeAdapter(Name).validate_python("Pumpe Süd 7") == "Pumpe Süd 7"


def test_only_aws_iot_has_a_default_publish_rate():
    hosts = ["example-ats.iot.eu-west-1.amazonaws.com", "broker.example"]
    assert [BrokerConfig(url=f"mqtts://{host}").publish_rate_limit_hz for host in hosts] == [
        90,
        None,
    ]


def test_shards_that_share_a_client_id_setting_get_distinct_ids():
    broker = BrokerConfig(url="mqtt://broker.example", client_id="site")
    assert broker.get_client_id("pulp", is_shard=False) == "site"
    assert broker.get_client_id("pulp", is_shard=True) == "site-pulp"


def test_tls_verifies_without_the_strict_flag_of_python_3_13(monkeypatch):
    strict_context = ssl.create_default_context()
    strict_context.verify_flags |= ssl.VERIFY_X509_STRICT
    monkeypatch.setattr(ssl, "create_default_context", lambda *_, **__: strict_context)
    context = BrokerConfig(url="mqtts://broker.example").create_tls_context()
    assert not context.verify_flags & ssl.VERIFY_X509_STRICT
    assert (context.verify_mode, context.check_hostname) == (ssl.CERT_REQUIRED, True)
