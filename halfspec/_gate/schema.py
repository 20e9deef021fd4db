"""The pieces from which operations describe their vectors in JSON Schema."""

from halfspec._learners.messages import Json


def listing(items: Json) -> Json:
    return {"type": "array", "items": items}


def record(required: Json, **optional: Json) -> Json:
    return {"type": "object", "required": list(required), "properties": {**required, **optional}}


COUNT: Json = {"type": "integer", "minimum": 0}
LABEL: Json = {"enum": [1, -1]}
EXACT: Json = {"$ref": "#/$defs/exact"}
INDICES: Json = {"$ref": "#/$defs/indices"}
MATRIX: Json = {"$ref": "#/$defs/matrix"}

DEFINITIONS: Json = {
    "exact": {
        "description": "A rational. Fractions, and integers above 2^53, are strings.",
        "type": ["integer", "string"],
        "pattern": "^-?[0-9]+(/[0-9]+)?$",
    },
    "indices": {
        "description": "A clause or a point, as signed indices from 1.",
        **listing({"type": "integer", "not": {"const": 0}}),
    },
    "matrix": {"description": "A list of rows.", **listing(listing(EXACT))},
}
