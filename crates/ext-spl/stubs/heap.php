<?php

abstract class SplHeap implements Iterator, Countable
{
    /** @tentative-return-type */
    public function extract(): mixed {}
    /** @tentative-return-type */
    public function insert(mixed $value): true {}
    /** @tentative-return-type */
    public function top(): mixed {}
    /** @tentative-return-type */
    public function count(): int {}
    /** @tentative-return-type */
    public function isEmpty(): bool {}
    /** @tentative-return-type */
    public function rewind(): void {}
    /** @tentative-return-type */
    public function current(): mixed {}
    /** @tentative-return-type */
    public function key(): int {}
    /** @tentative-return-type */
    public function next(): void {}
    /** @tentative-return-type */
    public function valid(): bool {}
    /** @tentative-return-type */
    public function recoverFromCorruption(): true {}
    /** @tentative-return-type */
    abstract protected function compare(mixed $value1, mixed $value2): int;
    /** @tentative-return-type */
    public function isCorrupted(): bool {}
    /** @tentative-return-type */
    public function __debugInfo(): array {}
    /** @tentative-return-type */
    public function __serialize(): array {}
    /** @tentative-return-type */
    public function __unserialize(array $data): void {}
}

class SplMinHeap extends SplHeap
{
    /** @tentative-return-type */
    protected function compare(mixed $value1, mixed $value2): int {}
}

class SplMaxHeap extends SplHeap
{
    /** @tentative-return-type */
    protected function compare(mixed $value1, mixed $value2): int {}
}

class SplPriorityQueue implements Iterator, Countable
{
    public const int EXTR_BOTH = 3;
    public const int EXTR_PRIORITY = 2;
    public const int EXTR_DATA = 1;
    /** @tentative-return-type */
    public function compare(mixed $priority1, mixed $priority2): int {}
    /** @tentative-return-type */
    public function insert(mixed $value, mixed $priority): true {}
    /** @tentative-return-type */
    public function setExtractFlags(int $flags): int {}
    /** @tentative-return-type */
    public function top(): mixed {}
    /** @tentative-return-type */
    public function extract(): mixed {}
    /** @tentative-return-type */
    public function count(): int {}
    /** @tentative-return-type */
    public function isEmpty(): bool {}
    /** @tentative-return-type */
    public function rewind(): void {}
    /** @tentative-return-type */
    public function current(): mixed {}
    /** @tentative-return-type */
    public function key(): int {}
    /** @tentative-return-type */
    public function next(): void {}
    /** @tentative-return-type */
    public function valid(): bool {}
    /** @tentative-return-type */
    public function recoverFromCorruption(): true {}
    /** @tentative-return-type */
    public function isCorrupted(): bool {}
    /** @tentative-return-type */
    public function getExtractFlags(): int {}
    /** @tentative-return-type */
    public function __debugInfo(): array {}
    /** @tentative-return-type */
    public function __serialize(): array {}
    /** @tentative-return-type */
    public function __unserialize(array $data): void {}
}

