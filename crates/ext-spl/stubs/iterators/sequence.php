<?php

class LimitIterator extends IteratorIterator
{
    public function __construct(Iterator $iterator, int $offset = 0, int $limit = -1) {}
    /** @tentative-return-type */
    public function rewind(): void {}
    /** @tentative-return-type */
    public function valid(): bool {}
    /** @tentative-return-type */
    public function next(): void {}
    /** @tentative-return-type */
    public function seek(int $offset): int {}
    /** @tentative-return-type */
    public function getPosition(): int {}
}

class InfiniteIterator extends IteratorIterator
{
    public function __construct(Iterator $iterator) {}
    /** @tentative-return-type */
    public function next(): void {}
}

class NoRewindIterator extends IteratorIterator
{
    public function __construct(Iterator $iterator) {}
    /** @tentative-return-type */
    public function rewind(): void {}
    /** @tentative-return-type */
    public function valid(): bool {}
    /** @tentative-return-type */
    public function key(): mixed {}
    /** @tentative-return-type */
    public function current(): mixed {}
    /** @tentative-return-type */
    public function next(): void {}
}

class AppendIterator extends IteratorIterator
{
    public function __construct() {}
    /** @tentative-return-type */
    public function append(Iterator $iterator): void {}
    /** @tentative-return-type */
    public function rewind(): void {}
    /** @tentative-return-type */
    public function valid(): bool {}
    /** @tentative-return-type */
    public function current(): mixed {}
    /** @tentative-return-type */
    public function next(): void {}
    /** @tentative-return-type */
    public function getIteratorIndex(): ?int {}
    /** @tentative-return-type */
    public function getArrayIterator(): ArrayIterator {}
}

class EmptyIterator implements Iterator
{
    /** @tentative-return-type */
    public function current(): never {}
    /** @tentative-return-type */
    public function next(): void {}
    /** @tentative-return-type */
    public function key(): never {}
    /** @tentative-return-type */
    public function valid(): false {}
    /** @tentative-return-type */
    public function rewind(): void {}
}

