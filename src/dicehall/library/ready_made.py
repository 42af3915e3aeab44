"""The usual dice."""

from dicehall.library.expression import Die

D4 = Die(4)
D6 = Die(6)
D8 = Die(8)
D10 = Die(10)
D12 = Die(12)
D20 = Die(20)
D100 = Die(100)
PCT = D100
