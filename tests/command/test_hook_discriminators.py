"""A hook passes over a document only if no changed file is a part of it."""

import pytest
from support.documents import answering


@pytest.mark.parametrize("name", ["dog.json", "Dog.JSON", "./dog", "dog"])
@pytest.mark.parametrize("is_default", [False, True])
def test_a_file_that_only_a_discriminator_names_is_a_part(project, command, name, is_default):
    named = {"defaultMapping": name} if is_default else {"mapping": {"dog": name}}
    pet = {"properties": {"kind": {}}, "discriminator": {"propertyName": "kind", **named}}
    project({"api.json": answering(pet, "3.2.0"), name: '{"properties": {"tail_length": {}}}'})
    assert "tail_length" in command("--changed", name, "--select=naming").stdout
