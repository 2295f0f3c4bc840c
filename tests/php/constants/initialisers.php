<?php
require __DIR__ . '/../support.inc';

class Table
{
    const MISSING = [self::ABSENT];
    const FIRST = [self::SECOND];
    const SECOND = [self::FIRST];
    const MEASURE = strlen(...);
    const SECRET = static function () { return self::HIDDEN; };
    const FALLBACK = null ?? self::ROWS['a']['b'] ?? (int) '12';
    const ROWS = [];
    private const HIDDEN = 'hidden';
}

enum Level: int
{
    case Low = 1;
    case Lowest = 1;
}

const NOTHING = (null)?->name['first'];

try {
    Table::MISSING;
} catch (Error $error) {
    echo $error->getMessage(), ' on line ', $error->getLine(), "\n";
    echo $error->getTrace()[0]['function'], ' on line ', $error->getTrace()[0]['line'], "\n";
}
attempt(fn() => Table::FIRST);
attempt(fn() => [(Table::MEASURE)('abc'), (Table::SECRET)(), Table::FALLBACK, NOTHING]);
attempt(fn() => Level::Low);
attempt(fn() => Level::Low);
