<?php

class RecursiveIteratorIterator implements OuterIterator
{
    public const int LEAVES_ONLY = 0;
    public const int SELF_FIRST = 1;
    public const int CHILD_FIRST = 2;
    public const int CATCH_GET_CHILD = 16;
    public function __construct(Traversable $iterator, int $mode = RecursiveIteratorIterator::LEAVES_ONLY, int $flags = 0) {}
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
    /** @tentative-return-type */
    public function getDepth(): int {}
    /** @tentative-return-type */
    public function getSubIterator(?int $level = null): ?RecursiveIterator {}
    /** @tentative-return-type */
    public function getInnerIterator(): RecursiveIterator {}
    /** @tentative-return-type */
    public function beginIteration(): void {}
    /** @tentative-return-type */
    public function endIteration(): void {}
    /** @tentative-return-type */
    public function callHasChildren(): bool {}
    /** @tentative-return-type */
    public function callGetChildren(): ?RecursiveIterator {}
    /** @tentative-return-type */
    public function beginChildren(): void {}
    /** @tentative-return-type */
    public function endChildren(): void {}
    /** @tentative-return-type */
    public function nextElement(): void {}
    /** @tentative-return-type */
    public function setMaxDepth(int $maxDepth = -1): void {}
    /** @tentative-return-type */
    public function getMaxDepth(): int|false {}
}

