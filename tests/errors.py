"""Expecting an error by its class and its field, whatever its words."""

import pytest


def raises_in(field, kind):
    return pytest.raises(kind, check=lambda error: error.field == field)
