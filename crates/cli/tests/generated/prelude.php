<?php
// What every generated program uses. Anything that could tell two engines apart is printed.
set_error_handler(function (int $level, string $message, string $file, int $line): void {
    echo "[$line: $message]\n";
});

function show(mixed $value, int $depth = 0): string
{
    if (is_array($value)) {
        $items = [];
        foreach ($depth < 3 ? array_slice($value, 0, 6, true) : [] as $key => $item) {
            $items[] = show($key) . '=>' . show($item, $depth + 1);
        }
        return count($value) . '[' . implode(',', $items) . ']';
    }
    if ($value instanceof Box) {
        return $value::class . ($depth < 2 ? show(get_object_vars($value), $depth + 1) : '');
    }
    return is_object($value) ? $value::class : (is_string($value) ? '"' . bin2hex($value) . '"' : var_export($value, true));
}

function failed(Throwable $error): void
{
    $calls = array_map(fn (array $call): string => $call['function'] . ':' . ($call['line'] ?? 0), $error->getTrace());
    $message = str_replace(__FILE__, '', $error->getMessage());
    echo '[', $error::class, ' ', $error->getLine(), ": $message ", implode(' ', $calls), "]\n";
}

class Box
{
    public const LIMIT = 5;
    public static mixed $shared = 0;
    public int $count = 0;
    public float $ratio = 0.5;
    public ?Box $next = null;
    public array $items = [];
    public string $text = '';

    public function __construct(public mixed $any = null) {}
    public function get(): mixed { return $this->any; }
    public function set(mixed $value): static { $this->any = $value; return $this; }
    public function add(int $step = 1): int { return $this->count += $step; }
    public function swap(mixed $value): mixed { $old = $this->any; $this->any = $value; return $old; }
    public function push(mixed $value): array { $this->items[] = $value; return $this->items; }
    public function describe(mixed $other): string { return static::class . ($other instanceof static) . gettype(static::$shared); }
    public function limit(): int { return static::LIMIT; }
    public static function make(mixed $value): Box { return new static($value); }
}

class Wide extends Box
{
    public const LIMIT = 9;
    public function get(): mixed { return [$this->count]; }
    public function add(int $step = 2): int { return parent::add($step) + 1; }
}

final class Noisy extends Box
{
    private static int $made = 0;
    private int $number;
    public function __construct(mixed $any = null) { $this->number = ++self::$made; }
    public function __destruct() { echo "~$this->number "; }
    public function set(mixed $value): static { return $this; }
}

function same(mixed $value): mixed { return $value; }
function twice(int|float $number): int|float { return $number * 2; }
function half(float $number, float $divisor = 2.0): float { return $number / $divisor; }
function first(array $items): mixed { foreach ($items as $item) { return $item; } return null; }
function with(array $items, mixed $value): array { $items['k'] = $value; return $items; }
function second(mixed $dropped, mixed $kept): mixed { $dropped = null; return $kept; }
function bump(mixed &$value): void { $value++; }
function replace(mixed &$target, mixed $value): mixed { $old = $target; $target = $value; return $old; }
function tally(mixed ...$values): int { return count($values); }
function picky(mixed $value): mixed { return $value === 3 ? throw new DomainException('three') : $value; }

/** Calls a program with steady arguments until it is hot, and then with others. */
function drive(Closure $program, Closure $arguments): void
{
    Box::$shared = 0;
    for ($round = 0; $round < 14; $round++) {
        try {
            echo show($program($round, ...$arguments($round < 5 ? 0 : $round % 3))), "\n";
        } catch (Throwable $error) {
            failed($error);
        }
        unset($error);
    }
}
