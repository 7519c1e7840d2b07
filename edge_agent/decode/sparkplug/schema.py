"""The part of Sparkplug B's protobuf schema that Plantwatch reads and writes.

It is built at import from the specification's field numbers, so no generated code ties the package
to one protobuf release. Text is declared as bytes, so that a mis-encoded name cannot fail a parse.
"""

from enum import IntEnum
from typing import Any

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

BD_SEQ = b"bdSeq"
REBIRTH = b"Node Control/Rebirth"


class DataType(IntEnum):
    INT32 = 3
    INT64 = 4
    DOUBLE = 10
    BOOLEAN = 11
    STRING = 12


def _build_value_fields(first_number: int) -> list[tuple[str, int, str]]:
    field_types = ("uint32", "uint64", "float", "double", "bool", "bytes")
    names = ("int", "long", "float", "double", "boolean", "string")
    return [(f"{name}_value", first_number + i, field_types[i]) for i, name in enumerate(names)]


# (name, number, type) per field. "*" marks a repeated field; the "_value" fields form a oneof.
_MESSAGES = {
    "Payload": [
        ("timestamp", 1, "uint64"),
        ("metrics", 2, "*Metric"),
        ("seq", 3, "uint64"),
        ("uuid", 4, "bytes"),
        ("body", 5, "bytes"),
    ],
    "Metric": [
        ("name", 1, "bytes"),
        ("alias", 2, "uint64"),
        ("timestamp", 3, "uint64"),
        ("datatype", 4, "uint32"),
        ("is_historical", 5, "bool"),
        ("is_null", 7, "bool"),
        ("properties", 9, "PropertySet"),
        *_build_value_fields(10),
        ("bytes_value", 16, "bytes"),
        ("template_value", 18, "Template"),
    ],
    "Template": [("metrics", 2, "*Metric"), ("is_definition", 5, "bool")],
    "PropertySet": [("keys", 1, "*bytes"), ("values", 2, "*PropertyValue")],
    "PropertyValue": [("type", 1, "uint32"), *_build_value_fields(3)],
}


def _build_payload_class() -> Any:
    file = descriptor_pb2.FileDescriptorProto(name="sparkplug_b.proto", syntax="proto2")
    for name, fields in _MESSAGES.items():
        message = file.message_type.add(name=name)
        for field_name, number, field_type in fields:
            field = message.field.add(name=field_name, number=number)
            field.label = field.LABEL_REPEATED if field_type[0] == "*" else field.LABEL_OPTIONAL
            field_type = field_type.lstrip("*")
            if field_type in _MESSAGES:
                field.type, field.type_name = field.TYPE_MESSAGE, f".{field_type}"
            else:
                field.type = getattr(field, f"TYPE_{field_type.upper()}")
            if field_name.endswith("_value"):
                field.oneof_index = 0
                if not message.oneof_decl:
                    message.oneof_decl.add(name="value")
    pool = descriptor_pool.DescriptorPool()
    pool.Add(file)
    return message_factory.GetMessageClass(pool.FindMessageTypeByName("Payload"))


Payload = _build_payload_class()
