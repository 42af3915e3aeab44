"""What a function's body does with variables, found without running it."""

from dicehall.anydice import nodes
from dicehall.anydice.nodes import Block, Definition, Expression, Signature


class Usage:
    """Scope is dynamic, so a function also depends on what the functions that it calls read."""

    def __init__(self, definition: Definition) -> None:
        self.assigned: set[str] = set()
        # Those that it may read before it has given them a value.
        self.free: set[str] = set()
        self.calls: set[Signature] = set()
        self._block(definition.body, set(definition.parameters))

    def _block(self, block: Block, bound: set[str]) -> set[str]:
        """Adds to `bound` the variables that are sure to have a value afterwards."""
        for statement in block:
            match statement:
                case nodes.Assignment():
                    self._read(statement.value, bound)
                    self.assigned.add(statement.name)
                    bound.add(statement.name)
                case nodes.If():
                    self._read(statement.condition, bound)
                    then = self._block(statement.then, set(bound))
                    bound |= then & self._block(statement.otherwise, set(bound))
                case nodes.Loop():
                    self._read(statement.over, bound)
                    self.assigned.add(statement.name)
                    self._block(statement.body, bound | {statement.name})
                case nodes.Result():
                    self._read(statement.value, bound)
        return bound

    def _read(self, node: Expression, bound: set[str]) -> None:
        if isinstance(node, nodes.Variable) and node.name not in bound:
            self.free.add(node.name)
        elif isinstance(node, nodes.Call):
            self.calls.add(node.signature)
        for operand in nodes.operands(node):
            self._read(operand, bound)
