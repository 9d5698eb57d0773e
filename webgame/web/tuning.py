"""Short cuts through Flask and Jinja, for the path that every move takes."""

import inspect
from collections.abc import Callable, MutableMapping
from typing import Any

from flask import Flask
from flask.sansio.app import App
from flask.templating import Environment
from jinja2 import Undefined, nodes
from jinja2.compiler import CodeGenerator, Frame
from markupsafe import Markup, escape


def _escaped(value: object) -> str:
    """As `escape`, without making a Markup of what is only about to be joined into the page."""
    if type(value) is Markup or (type(value) is str and (value.isalnum() or not value)):
        return value
    if type(value) is int:
        return str(value)
    return "" if type(value) is Undefined else escape(value)


class _Compiler(CodeGenerator):
    def visit_Template(self, node: nodes.Template, frame: Frame | None = None) -> None:  # noqa: N802
        super().visit_Template(node, frame)
        self.writeline(f"from {__name__} import {_escaped.__name__} as escape")
        self.writeline("from operator import call")

    def visit_Call(self, node: nodes.Call, frame: Frame, forward_caller: bool = False) -> None:  # noqa: N802
        """Calls directly. So no function of ours can use Jinja's `pass_context`."""
        self.write("call(")
        self.visit(node.node, frame)
        self.signature(node, frame, {"caller": "caller"} if forward_caller else None)
        self.write(")")


class _Environment(Environment):
    code_generator_class = _Compiler

    def __init__(self, app: App, **options: Any) -> None:
        super().__init__(app, **options, cache_size=-1)  # A plain dict, with no lock.
        for name, wrapper in self.filters.items():
            if hasattr(wrapper, "jinja_async_variant"):
                self.filters[name] = inspect.unwrap(wrapper)

    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """A plain copy. Jinja's own ChainMap is walked at every render and import."""
        return {**self.globals, **(d or {})}


class TunedFlask(Flask):
    jinja_environment = _Environment

    def ensure_sync(self, func: Callable[..., Any]) -> Callable[..., Any]:
        """No view or hook here is async, and finding that out is slow."""
        return func
