"""A hook passes over a document only if no changed file is a part of it."""

import pytest
from support.documents import answering


@pytest.mark.parametrize("name", ["dog.json", "Dog.JSON", "./dog"])
def test_a_file_that_only_a_discriminator_names_is_a_part(project, command, name):
    pet = {"properties": {"kind": {}}, "discriminator": {"propertyName": "kind", "mapping": {"dog": name}}}
    project({"api.json": answering(pet), name: '{"properties": {"tail_length": {}}}'})
    assert "tail_length" in command("--changed", name, "--select=naming").stdout
