<?php

abstract class FilterIterator extends IteratorIterator
{
    /** @tentative-return-type */
    abstract public function accept(): bool;
    public function __construct(Iterator $iterator) {}
    /** @tentative-return-type */
    public function rewind(): void {}
    /** @tentative-return-type */
    public function next(): void {}
}

class CallbackFilterIterator extends FilterIterator
{
    public function __construct(Iterator $iterator, callable $callback) {}
    /** @tentative-return-type */
    public function accept(): bool {}
}

class RecursiveCallbackFilterIterator extends CallbackFilterIterator implements RecursiveIterator
{
    /** @alias CallbackFilterIterator::__construct */
    public function __construct(RecursiveIterator $iterator, callable $callback) {}
    /** @tentative-return-type */
    public function hasChildren(): bool {}
    /** @tentative-return-type */
    public function getChildren(): RecursiveCallbackFilterIterator {}
}

abstract class RecursiveFilterIterator extends FilterIterator implements RecursiveIterator
{
    public function __construct(RecursiveIterator $iterator) {}
    /** @tentative-return-type */
    public function hasChildren(): bool {}
    /** @tentative-return-type */
    public function getChildren(): ?RecursiveFilterIterator {}
}

class ParentIterator extends RecursiveFilterIterator
{
    public function __construct(RecursiveIterator $iterator) {}
    /** @alias has_children @tentative-return-type */
    public function accept(): bool {}
}

