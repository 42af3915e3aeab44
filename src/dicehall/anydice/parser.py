"""From tokens to a syntax tree, by recursive descent."""

from dataclasses import dataclass

from dicehall.anydice import nodes
from dicehall.anydice.errors import ProgramError
from dicehall.anydice.nodes import ARGUMENT, Block, Expression, Statement
from dicehall.anydice.tokens import END, NAME, NUMBER, STRING, WORD, Token, tokens_of
from dicehall.anydice.values import MOST_DIGITS

# Loosest first. All associate to the left, and a unary operator binds tighter than any.
_LEVELS = ("& |", "< > <= >= = !=", "+ -", "* /", "^", "@", "d")
_PRECEDENCE = {sign: level for level, signs in enumerate(_LEVELS) for sign in signs.split()}
_UNARY = ("d", "+", "-", "!", "#")
_MOST_NESTING = 200
_START = Token("", "", 0)
CLOSERS = {"(": ")", "[": "]", "{": "}"}


@dataclass
class UnexpectedError(Exception):
    """Where the parser stopped. `opener` is the innermost bracket that is still open."""

    wanted: str
    token: Token
    previous: Token = _START
    opener: Token | None = None
    in_function: bool = False


def parse(text: str) -> Block:
    return _Parser(text).program()


class _Parser:
    def __init__(self, text: str) -> None:
        self.text, self.tokens, self.index = text, tokens_of(text), 0
        self.token = self.tokens[0]
        self.in_function = False
        self.open: list[Token] = []

    def program(self) -> Block:
        statements = []
        while self.token.kind != END:
            statements.append(self._statement())
        return tuple(statements)

    def _next(self) -> Token:
        token = self.token
        self.index += 1
        self.token = self.tokens[self.index]
        return token

    def _take(self, text: str) -> bool:
        return self.token.text == text and bool(self._next())

    def _expect(self, text: str) -> None:
        if not self._take(text):
            raise self._refusal(text)

    def _of_kind(self, kind: str) -> Token:
        if self.token.kind != kind:
            raise self._refusal(kind)
        return self._next()

    def _refusal(self, wanted: str) -> UnexpectedError:
        previous = self.tokens[self.index - 1] if self.index else _START
        opener = self.open[-1] if self.open else None
        return UnexpectedError(wanted, self.token, previous, opener, self.in_function)

    def _enter(self, bracket: str) -> None:
        self.open.append(self.token)
        if len(self.open) > _MOST_NESTING:
            message = f"nested too deeply: the limit is {_MOST_NESTING} levels"
            raise ProgramError(message, self.token.at)
        if not self._take(bracket):
            self.open.pop()
            raise self._refusal(bracket)

    def _leave(self, bracket: str) -> None:
        self._expect(bracket)
        self.open.pop()

    def _statement(self) -> Statement:
        token = self.token
        at = token.at
        if token.kind == NAME and self.tokens[self.index + 1].kind == ":":
            self._next(), self._next()
            return nodes.Assignment(at, token.text, self._expression())
        if self._take("if"):
            return self._conditional()
        if self._take("loop"):
            name = self._of_kind(NAME).text
            self._expect("over")
            return nodes.Loop(self.token.at, name, self._expression(), self._block())
        if self.in_function:
            if self._take("result"):
                self._expect(":")
                return nodes.Result(at, self._expression())
        elif self._take("output"):
            value = self._expression()
            return nodes.Output(at, value, self._text() if self._take("named") else None)
        elif self._take("function"):
            return self._definition(at)
        elif self._take("set"):
            name, at = self._text()[::-1]
            self._expect("to")
            is_text = self.token.kind == STRING
            return nodes.Setting(at, name, self._text() if is_text else self._expression())
        raise self._refusal("statement")

    def _text(self) -> nodes.Text:
        token = self._of_kind(STRING)
        return nodes.Text(token.at + 1, token.text[1:-1])

    def _conditional(self) -> nodes.If:
        at, condition, then = self.token.at, self._expression(), self._block()
        if not self._take("else"):
            return nodes.If(at, condition, then, ())
        otherwise = (self._conditional(),) if self._take("if") else self._block()
        return nodes.If(at, condition, then, otherwise)

    def _block(self) -> Block:
        self._enter("{")
        statements: list[Statement] = []
        while self.token.kind not in ("}", END):
            if statements and isinstance(statements[-1], nodes.Result):
                raise self._refusal("end of block")
            statements.append(self._statement())
        self._leave("}")
        return tuple(statements)

    def _definition(self, at: int) -> nodes.Definition:
        self._expect(":")
        words, parameters, types = [], [], ""
        while self.token.kind in (WORD, NAME, "d"):
            token = self._next()
            words.append(ARGUMENT if token.kind == NAME else token.text)
            if token.kind == NAME:
                parameters.append(token.text)
                types += self._type() if self._take(":") else "?"
        if self.token.kind != "{":
            raise self._refusal("function body")
        self.in_function = True
        body = self._block()
        self.in_function = False
        return nodes.Definition(at, tuple(words), tuple(parameters), types, body)

    def _type(self) -> str:
        if self.token.text not in ("n", "s", "d", "?"):
            raise self._refusal("type")
        return self._next().text

    def _expression(self, loosest: int = 0) -> Expression:
        left = self._operand()
        while (level := _PRECEDENCE.get(self.token.kind, -1)) >= loosest:
            token = self._next()
            left = nodes.Binary(token.at, token.text, left, self._expression(level + 1))
        return left

    def _operand(self) -> Expression:
        kind, text, at = self.token
        if kind == NUMBER:
            if len(text) > MOST_DIGITS:
                raise ProgramError(f"too large: the limit is {MOST_DIGITS} digits", at)
            return nodes.Number(at, int(self._next().text))
        if kind == NAME:
            return nodes.Variable(at, self._next().text)
        if kind == WORD and not text.strip("d"):
            # One of one die is that die, so `dd6` is `d6`.
            kind = "d"
        if kind in _UNARY:
            self._next()
            if kind == "d":
                return nodes.Binary(at, "d", nodes.Number(at, 1), self._operand())
            return self._operand() if kind == "+" else nodes.Unary(at, kind, self._operand())
        if kind == "(":
            self._enter("(")
            inner = self._expression()
            self._leave(")")
            return inner
        if kind == "{":
            return self._sequence()
        if kind == "[":
            return self._call()
        raise self._refusal("value")

    def _sequence(self) -> nodes.Sequence:
        at = self.token.at
        elements: list[nodes.Element] = []
        self._enter("{")
        while self.token.kind != "}":
            if elements and not self._take(","):
                raise self._refusal("comma")
            start, first = self.token.at, self._expression()
            last = self._expression() if self._take("..") else None
            repeats = self._expression() if self._take(":") else None
            elements.append(nodes.Element(start, first, last, repeats))
        self._leave("}")
        return nodes.Sequence(at, tuple(elements))

    def _call(self) -> nodes.Call:
        at, words, arguments, texts = self.token.at, [], [], []
        self._enter("[")
        while self.token.kind in (WORD, NAME, NUMBER, "(", "{", "[", *_UNARY):
            if self.token.kind == WORD:
                words.append(self._next().text)
            else:
                words.append(ARGUMENT)
                start = self.token.at
                arguments.append(self._expression())
                texts.append(self._since(start))
        self._leave("]")
        return nodes.Call(at, tuple(words), tuple(arguments), self._since(at), tuple(texts))

    def _since(self, start: int) -> str:
        return self.text[start : self.tokens[self.index - 1].end]
