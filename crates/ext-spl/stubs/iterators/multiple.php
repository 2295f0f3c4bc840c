<?php

class MultipleIterator implements Iterator
{
    public const int MIT_NEED_ANY = 0;
    public const int MIT_NEED_ALL = 1;
    public const int MIT_KEYS_NUMERIC = 0;
    public const int MIT_KEYS_ASSOC = 2;
    public function __construct(int $flags = MultipleIterator::MIT_NEED_ALL | MultipleIterator::MIT_KEYS_NUMERIC) {}
    /** @tentative-return-type */
    public function getFlags(): int {}
    /** @tentative-return-type */
    public function setFlags(int $flags): void {}
    /** @tentative-return-type */
    public function attachIterator(Iterator $iterator, string|int|null $info = null): void {}
    /** @tentative-return-type */
    public function detachIterator(Iterator $iterator): void {}
    /** @tentative-return-type */
    public function containsIterator(Iterator $iterator): bool {}
    /** @tentative-return-type */
    public function countIterators(): int {}
    /** @tentative-return-type */
    public function rewind(): void {}
    /** @tentative-return-type */
    public function valid(): bool {}
    /** @tentative-return-type */
    public function key(): array {}
    /** @tentative-return-type */
    public function current(): array {}
    /** @tentative-return-type */
    public function next(): void {}
    /** @tentative-return-type */
    public function __debugInfo(): array {}
}

