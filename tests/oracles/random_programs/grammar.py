"""The Python that the random programs are written in.

`<int>` is a hole for an expression of that kind, and `<int x>` one in which the whole number x may
be read too. `<block>` is a hole for statements. Much of this the executor must refuse, and some of
it crashes.
"""

PROGRAM = """
def program(a, b, q, xs):
    c, flag, ys, box = 0, False, [a, b, 1], Box(b)
    <body>
    return a, b, c, q, flag, xs, ys, box.value
"""

VARIABLES = {
    "int": ["a", "b", "c", "box.value"],
    "fraction": ["q"],
    "bool": ["flag"],
    "list": ["xs", "ys"],
}
"""xs has any length, and ys a known one."""

LEAVES = {
    "int": ["<digit>"],
    "digit": ["0", "1", "2", "3", "(-1)", "(-2)"],
    "divisor": ["2", "3", "(-2)", "(-3)"],
    "order": ["<", "<=", ">", ">=", "==", "!="],
    "number": ["a", "b", "c"],
    "fraction": ["Fraction(<digit>, <divisor>)"],
    "positive": ["(abs(<int>) + 1)", "(abs(<fraction>) + Fraction(1, 2))"],
    "real": ["real(<fraction>)", "ln(<positive>)", "sqrt(<positive>)"],
    "bool": ["(<int> <order> <int>)"],
    "list": ["[<int>, <int>]"],
    "iterable": ["<list>"],
    "statement": ["<number> = <int>", "c += <int>"],
}

BRANCHES = {
    "int": [
        "(<int> + <int>)",
        "(<int> - <int>)",
        "(<divisor> * <int>)",
        "(<int> // <divisor>)",
        "(<int> % <divisor>)",
        "abs(<int>)",
        "min(<int>, <int>)",
        "max(<int>, <int>)",
        "(<int> if <bool> else <int>)",
        "(<int> or <int>)",
        "(<int> + <bool>)",
        "len(<list>)",
        "sum(<iterable>)",
    ],
    "fraction": [
        "(<fraction> + <int>)",
        "(<fraction> - <fraction>)",
        "(<fraction> * <divisor>)",
        "(<fraction> / <positive>)",
        "Fraction(<int>, <divisor>)",
    ],
    "real": [
        "(<real> + <real>)",
        "(<fraction> - <real>)",
        "(<real> * <divisor>)",
        "(<real> / <positive>)",
        "ln(<positive> * <positive>)",
        "ln(Fraction(<positive>) / <positive>)",
        "exp(min(<fraction>, 3) if <fraction> == 1 else <digit>)",
        "abs(<real>)",
    ],
    "bool": [
        "(<int> <order> <int>)",
        "(<fraction> <order> <int>)",
        "(<int> <order> <int> <order> <int>)",
        "(<bool> and <bool>)",
        "(<bool> or <bool>)",
        "(not <int>)",
        "(<int> in <list>)",
        "all(<bool x> for x in <iterable>)",
        "any(<bool x> for x in <iterable>)",
    ],
    "list": [
        "[<int x> for x in <iterable>]",
        "[x for x in <iterable> if <bool x>]",
        "(<list> + <list>)",
        "<list>[<digit>:]",
        "<list>[:<digit>]",
        "<list>[::-1]",
    ],
    "iterable": [
        "<list>",
        "(<int x> for x in <list>)",
        "map(lambda x: <int x>, <list>)",
        "filter(lambda x: <bool x>, <list>)",
        "reversed(<list>)",
        "range(len(<list>))",
    ],
    "statement": [
        "<number> = <int>",
        "c += <int>",
        "flag = <bool>",
        "box.value = <int>",
        "ys[<digit> % 3] = <int>",
        "if <bool>:\n    <block>",
        "if <bool>:\n    <block>\nelse:\n    <block>",
    ],
}

TOPICS = {
    "numbers": [
        "a, b = divmod(<int>, <divisor>)",
        "a, b = <int> // (<int> or 1), <int> % (<int> or -1)",
        "c = <int> // <int>",
        "a, q = <fraction> // <divisor>, <fraction> % <divisor>",
        "a, b = int(<fraction>), math.floor(<fraction>)",
        "a, b = math.ceil(<fraction>), int(<fraction>)",
        "a, b = <int> ** 2, <divisor> ** (<int> % 7)",
        "q = (<fraction> or Fraction(2)) ** (<int> % 5 - 2)",
        "a, b = <int> >> 1, (<int> + 0).bit_length()",
        "c = math.comb(abs(<int>), <int> % 4)",
        "q = (sum(Fraction(x, 2) for x in xs) + <int>) / 3",
        "flag = isinstance(max(<int>, <fraction>), int)",
        "flag = type(<bool> and <int>) is bool",
    ],
    "reals": [
        "r = <real>\nflag = at_most(r, <fraction>)",
        "r = <real>\nflag = r <order> <real>",
        "r = <real>\na, b = ceil(r), math.floor(r)",
        "r = real(<int>) / real(<positive>)\nc = ceil(r)",
        "r = <real> / ln(<positive> + 1)\nflag = r <order> <int>",
        "flag = <int> <order> real(<int>) / (<int> or -1)",
        "r = sqrt(<fraction>)",
        "r = ln(abs(<int>))",
        "assert ln(<positive>) <order> <positive> - 1",
        "assert exp(Fraction(a % 5, <divisor>)) <order> 1 + Fraction(a % 5, <divisor>)",
    ],
    "lists": [
        "xs = <list>[<int>:<int>]",
        "ys = xs[<int>:]",
        "c = xs[<int>] if -len(xs) <= <int> < len(xs) else 0",
        "c = xs[a] if -len(xs) <= a < len(xs) else 0",
        "c = xs[<digit>]",
        "c = ys[<int> % 3 - <digit> % 3]",
        "xs = list(range(<int> % 9, <int> % 7, <divisor>))",
        "xs = [<int x y> for x, y in zip(<list>, <list>)]",
        "xs = [<int x y> for x, y in zip(xs, <list>, strict=True)]",
        "xs = [<int i x> for i, x in enumerate(<iterable>, <digit>)]",
        "xs = [<int x y> for x, y in pairwise(<list>)]",
        "xs = [<int>] * (<int> % 9 - 2)",
        "a, b = min(<list>, default=0), max(<list> + [<int>])",
        "c = max(ys, key=lambda x: <int x>)",
        "c = min(xs + [0], key=lambda x: abs(x) // 2)",
        "ys = sorted(ys, key=lambda x: x % 2, reverse=<digit> > 0)",
        "a, b = xs.count(<int>), (xs + [a]).index(a)",
        "c = next((x for x in xs if <bool x>), <int>)",
        "c = len({<int>, <int>, <int>})",
        "flag = <list> == <list>",
        "table = {<int>: a, <int>: b}\nc = table.get(<int>, len(table))",
    ],
    "sums": [
        "c = sum(<int x> for x in xs if <bool x>)",
        "c = sum(x * <int x> for x in xs)",
        "c = sum(<int i> for i in range(<int> % 9 - 2))",
        "c = sum(<int x y> for x in xs for y in <list>)",
        "c = math.prod(<int x> for x in xs)",
        "q = q + sum(Fraction(x, <divisor>) for x in <iterable>)",
        "c = len([x for x in xs if <bool x>])",
        "assert sum(x * x + <digit> for x in xs) >= <digit> * len(xs)",
        "assert sum(<divisor> * x * x for x in xs) >= 0",
        "c = sum(<digit> - x * x for x in xs)",
        "assert sum(x - <digit> for x in xs) <order> sum(xs) + <digit> * len(xs)",
        "assert sum(xs) ** 2 <order> len(xs) * sum(x * x for x in xs)",
        "assert sum(x > <digit> for x in xs) + sum(x <order> <digit> for x in xs) <= len(xs)",
        "tally = defaultdict(int)\nfor x in xs:\n    tally[x % 2] += x\nc = sum(tally.values())",
    ],
    "loops": [
        "for x in xs:\n    c += <int x>",
        "for x in xs:\n    if <bool x>:\n        c -= x\n    else:\n        c += 1",
        "for x in <iterable>:\n    <block x>",
        "for x in xs:\n    c = <int x> - c",
        "for x in xs:\n    if <bool x>:\n        c = x\n        break\nelse:\n    c = <int>",
        "for x in xs:\n    c += 1\n    if x <order> <int>:\n        break",
        "for x in xs:\n    if <bool x>:\n        continue\n    ys.append(<int x>)",
        "for x in xs:\n    ys.append(len(ys) + <int x>)",
        "for x in xs:\n    for y in ys:\n        c += <int x y>",
        "for a in <list>:\n    pass",
        "for i in range(len(xs)):\n    xs[i] = <int i> + xs[i]",
        "for i in range(len(xs)):\n    xs[i] += xs[0] + <int i>",
        "for i in range(len(xs)):\n    xs[i] -= xs[-1] + <int i>",
        "for i in range(1, len(xs)):\n    xs[i] = xs[i - 1]",
        "for i, x in enumerate(xs):\n    if <bool i x>:\n        xs[i] = <int x>",
        "k = 0\nwhile k < 3 and <bool k>:\n    k += 1\n    c += <int k>",
    ],
    "invariants": [
        "c = streak(<list>)",
        "c = streak(xs) - streak(xs[1:])",
        "a = streak(xs)\nxs.append(<int>)\nb = streak(xs)",
        "c = climbed(<int> % 50)",
        "a, b = climbed(a % 50), climbed(a % 50)",
        "ys = smoothed(xs, ys)",
        "for x in xs:\n    c = max(c, x) + <digit>",
        "for x in xs:\n    a, b = b, <int x>",
        "for x in xs:\n    box.value = box.value // 2 + <int x>",
        "for x in xs:\n    ys[0], ys[1] = ys[1], <int x>",
        "for x in xs:\n    ys = ys[1:] if c > x else ys + [x]",
        "top = None\nfor x in xs:\n    if top is None or x > top:\n        top = x\nc = top or 0",
    ],
    "aliases": [
        "zs = ys\nzs[<digit> % 3] = <int>",
        "zs = <list>\nzs += [<int>]",
        "zs = <list>\nzs = zs + [<int>]",
        "zs = xs if <bool> else ys\nzs.append(<int>)",
        "zs = <list>[:]\nzs.extend(<iterable>)",
        "rows = [ys] * 2\nrows[0].append(<int>)\nxs = rows[1]",
        "rows = [list(ys) for _ in xs] + [ys]\nrows[0][0] = <int>",
        "pair = (xs, ys)\npair[<bool>].append(<int>)",
        "ys[0], ys[<int> % 3] = ys[<int> % 3], <int>",
        "if xs:\n    xs[<int> % len(xs)] += <int>",
        "c = bumped(<list>) + bumped(<list>)",
        "c = bumped(ys) if <bool> else <int>",
        "flag = <bool> and bumped(ys) > 0",
        "c = ys.pop() + len(ys)",
        "other = box\nother.value += <int>",
        "zs = [0]\nfor x in xs:\n    if x <order> len(zs):\n        zs = ys\nzs.append(<int>)",
    ],
    "classes": [
        "box = Box(<int>, <int>)\nflag = box == Box(<int>, <int>)",
        "flag = Box(a, <int>) == Box(a, <int>)",
        "c = box.scaled + box.moved(<int>)",
        "box = replace(box, value=<int>)",
        "c = Point(<int>).x + replace(Point(a), y=<int>).size",
        "c = (Point(a) if <bool> else Point(b, <int>)).size",
        "a = box.first\nbox.value += <int>\nb = box.first",
        "c = len(Bag(<int>))",
        "c = 1 if Bag(<int>) else 2",
        "c = 1 if Bag(abs(<int>) % 2) else 2",
        "c = sum(Bag(<int>)) + Bag(<int>)[<int>] + Bag(a)(<int>)",
        "flag = <int> in Bag(<int>)",
        "c = Hooked(<int>).value",
        "c = Masked(<int>).value",
        "c = Diverted(<int>).value",
        "c = Child(<int>).shown() + Child.made(<int>).shown()",
        "c = Private(<int>).shown()",
    ],
    "generators": [
        "xs = list(generated(<list>))",
        "c = sum(generated(<iterable>))",
        "c = next(generated(<list>), <int>)",
        "items = generated(ys)\n<statement>\nxs = list(items)",
        "for x in generated(ys):\n    c += x\n    ys[0] = <int x>",
        "for x in lagging(ys):\n    c += x\n    ys[0] += <int x>",
        "for i, x in enumerate(sum(lagging(xs)) for _ in range(len(xs))):\n    xs[i] = x + 1",
        "xs = [row[0] for row in list(rows(<int>))]",
        "c = sum(cached(<int>)) + sum(cached(a))",
    ],
    "iterators": [
        "items = <iterable>\n<statement>\nxs = list(items)",
        "items = (x + c for x in <list>)\nc += <int>\nxs = list(items)",
        "items = map(lambda x: x + box.value, <list>)\nbox.value += <int>\nc = sum(items)",
        "items = iter(<list>)\na, b = sum(items), sum(items)",
        "items = iter(ys)\nxs = [x - y for x, y in zip(items, items)]",
        "items = iter(ys)\nys[<digit> % 3] = <int>\nxs = list(items)",
        "for x in map(lambda y: y + box.value, ys):\n    box.value = <int x>",
        "for x in (y + c for y in <list>):\n    c = <int x>",
        "for x in <iterable>:\n    ys[<digit> % 3] += 1\n    c += x",
        "flag = any(bumped(ys) > x for x in (<int>, <int>))",
        "xs = list(islice(<iterable>, <int> % 4))",
        "xs = list(chain(<list>, <list>))",
        "c = sum(<int x y> for x, y in product(ys, <list>))",
        "c = sum(<int x y> for x, y in combinations(<list>, 2))",
    ],
    "closures": [
        "f = lambda x: <int x> + c\nc += <int>\na = f(<int>)",
        "f = lambda x, k=c: <int x> + k\nc += <int>\na = f(<int>)",
        "def f(x):\n    c = <int x>\n    return c + x\nb = f(<int>)",
        "def f(x):\n    nonlocal c\n    c += <int x>\nf(<int>)",
        "def f(x, seen=[]):\n    seen.append(x)\n    return sum(seen)\na, b = f(<int>), f(<int>)",
        "fs = [lambda: x for x in ys]\nc = fs[<digit> % 3]()",
        "fs = [lambda x=x: <int x> for x in ys]\nc = fs[<digit> % 3]()",
        "fs = []\nfor x in ys:\n    fs.append(lambda: x)\nc = fs[<digit> % 3]()",
        "f = lambda: c\nfor x in xs:\n    c += x\n    ys.append(f())",
        "c = adder(<int>)(<int>) + partial(adder(<int>), <int>)()",
    ],
    "scopes": [
        "xs = [<int> for a in <list>]",
        "xs = [a + b for a in <list> for b in (a, <int>)]",
        "xs = [sum(xs) for xs in (xs, ys)]",
        "xs = [b for a in <list> for b in (b, <int>)]",
        "xs = [x for x in <list> if <bool x> for a in (a, 1)]",
        "xs = [[<int x> for x in (x, 1)][0] + x for x in <list>]",
        "xs = [c := <int x> for x in <list>]",
        "xs = [y + x for x in <list> if (y := <int x>) > 0]",
        "flag = (c := <int>) > 0 and c < <int>",
        "if <bool>:\n    late = <int>\nc = late",
        "table = {a: <int> for a in (0, 1)}\nc = table[1]",
    ],
}
"""Each program has one statement from its topic, and may have plainer ones around it."""

DEFINITIONS = {
    "Box": """
@dataclass
class Box:
    value: int
    note: int = field(default=<digit>, compare=<digit> > 1)

    @property
    def scaled(self):
        return <int self.value self.note>

    @cached_property
    def first(self):
        return self.value

    def moved(self, step):
        self.value += <int step>
        return self.value
""",
    "Point": """
@dataclass(frozen=True)
class Point:
    x: int
    y: int = <digit>

    def __post_init__(self):
        object.__setattr__(self, "x", <int self.x self.y>)

    @cached_property
    def size(self):
        return <int self.x self.y>
""",
    "Bag": """
class Bag:
    def __init__(self, n):
        self.n = n

    def __len__(self):
        return self.n % 5 - <digit> % 2

    def __iter__(self):
        yield self.n
        yield <int self.n>

    def __getitem__(self, i):
        return <int i self.n>

    def __contains__(self, x):
        return <int x self.n>

    def __call__(self, x):
        return <int x self.n>
""",
    "Hooked": """
@dataclass
class Hooked:
    value: int

    def __setattr__(self, name, x):
        object.__setattr__(self, name, x + <int x>)
""",
    "Masked": """
@dataclass
class Masked:
    value: int

    def __getattribute__(self, name):
        return <digit>
""",
    "Diverted": """
@dataclass
class Diverted:
    value: int

    def __new__(cls, x):
        return Box(<int x>)
""",
    "Child": """
class Parent:
    step = <digit>

    def __init__(self, n):
        self.n = n + self.step

    @classmethod
    def made(cls, n):
        return cls(<int n cls.step>)

    def shown(self):
        return self.twisted(self.n)

    @staticmethod
    def twisted(n):
        return n


class Child(Parent):
    step = <digit>

    @staticmethod
    def twisted(n):
        return <int n>
""",
    "Private": """
class Secretive:
    def __init__(self, n):
        self.__n = n

    def shown(self):
        return self.__n


class Private(Secretive):
    def __init__(self, n):
        Secretive.__init__(self, n)
        self.__n = <int n>
""",
    "generated": """
def generated(items):
    yield <digit>
    for x in items:
        if <bool x>:
            yield <int x>
    yield from (<digit>, <digit>)
""",
    "lagging": """
def lagging(items):
    yield 0
    for x in items:
        yield x
""",
    "rows": """
def rows(n):
    row = [n]
    yield row
    row[0] = <int n>
    yield [n]
""",
    "cached": """
@cache
def cached(n):
    return (<int n x> for x in (1, 2))
""",
    "bumped": """
def bumped(items):
    items.append(<digit>)
    return len(items)
""",
    "adder": """
def adder(n):
    def add(x):
        return <int x> + n

    n += <digit>
    return add
""",
    "streak": """
def streak(items):
    run = <digit> % 2
    for x in items:
        run = run + 1 if x <order> <digit> else <digit> % 2
    return run


INVARIANTS[streak] = lambda run, turns: run >= 0 and run <= turns + <digit> % 3
""",
    "climbed": """
def climbed(n):
    height = 0
    while height < n:
        if height == <divisor>:
            return -1
        height += <digit> % 2 + 1
    return height


INVARIANTS[climbed] = lambda height, n: height <= n + <digit> % 3
""",
    "smoothed": """
def smoothed(items, start):
    weights = list(start)
    for x in items:
        if sum(weights) <order> x:
            weights = [w + <digit> % 2 for w in weights]
    return weights


INVARIANTS[smoothed] = lambda weights, start: sum(weights) >= sum(start) + <digit> // 2
""",
}
"""Each is written into the programs that name it."""

IMPORTS = """\
import math
from collections import defaultdict
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cache, cached_property, partial
from itertools import chain, combinations, islice, pairwise, product

from halfspec.spec.arithmetic import at_most, ceil, exp, ln, real, sqrt

INVARIANTS = {}
"""
