<?php

class ArrayObject implements IteratorAggregate, ArrayAccess, Serializable, Countable
{
    public const int STD_PROP_LIST = 1;
    public const int ARRAY_AS_PROPS = 2;
    public function __construct(object|array $array = [], int $flags = 0, string $iteratorClass = ArrayIterator::class) {}
    /** @tentative-return-type */
    public function offsetExists(mixed $key): bool {}
    /** @tentative-return-type */
    public function offsetGet(mixed $key): mixed {}
    /** @tentative-return-type */
    public function offsetSet(mixed $key, mixed $value): void {}
    /** @tentative-return-type */
    public function offsetUnset(mixed $key): void {}
    /** @tentative-return-type */
    public function append(mixed $value): void {}
    /** @tentative-return-type */
    public function getArrayCopy(): array {}
    /** @tentative-return-type */
    public function count(): int {}
    /** @tentative-return-type */
    public function getFlags(): int {}
    /** @tentative-return-type */
    public function setFlags(int $flags): void {}
    /** @alias sort_elements @tentative-return-type */
    public function asort(int $flags = SORT_REGULAR): true {}
    /** @alias sort_elements @tentative-return-type */
    public function ksort(int $flags = SORT_REGULAR): true {}
    /** @alias sort_elements @tentative-return-type */
    public function uasort(callable $callback): true {}
    /** @alias sort_elements @tentative-return-type */
    public function uksort(callable $callback): true {}
    /** @alias sort_elements @tentative-return-type */
    public function natsort(): true {}
    /** @alias sort_elements @tentative-return-type */
    public function natcasesort(): true {}
    /** @tentative-return-type */
    public function unserialize(string $data): void {}
    /** @tentative-return-type */
    public function serialize(): string {}
    /** @tentative-return-type */
    public function __serialize(): array {}
    /** @tentative-return-type */
    public function __unserialize(array $data): void {}
    /** @tentative-return-type */
    public function getIterator(): Iterator {}
    /** @tentative-return-type */
    public function exchangeArray(object|array $array): array {}
    /** @tentative-return-type */
    public function setIteratorClass(string $iteratorClass): void {}
    /** @tentative-return-type */
    public function getIteratorClass(): string {}
    /** @tentative-return-type */
    public function __debugInfo(): array {}
}

class ArrayIterator implements SeekableIterator, ArrayAccess, Serializable, Countable
{
    public const int STD_PROP_LIST = 1;
    public const int ARRAY_AS_PROPS = 2;
    public function __construct(object|array $array = [], int $flags = 0) {}
    /** @alias ArrayObject::offsetExists @tentative-return-type */
    public function offsetExists(mixed $key): bool {}
    /** @alias ArrayObject::offsetGet @tentative-return-type */
    public function offsetGet(mixed $key): mixed {}
    /** @alias ArrayObject::offsetSet @tentative-return-type */
    public function offsetSet(mixed $key, mixed $value): void {}
    /** @alias ArrayObject::offsetUnset @tentative-return-type */
    public function offsetUnset(mixed $key): void {}
    /** @alias ArrayObject::append @tentative-return-type */
    public function append(mixed $value): void {}
    /** @alias ArrayObject::getArrayCopy @tentative-return-type */
    public function getArrayCopy(): array {}
    /** @alias ArrayObject::count @tentative-return-type */
    public function count(): int {}
    /** @alias ArrayObject::getFlags @tentative-return-type */
    public function getFlags(): int {}
    /** @alias ArrayObject::setFlags @tentative-return-type */
    public function setFlags(int $flags): void {}
    /** @alias sort_elements @tentative-return-type */
    public function asort(int $flags = SORT_REGULAR): true {}
    /** @alias sort_elements @tentative-return-type */
    public function ksort(int $flags = SORT_REGULAR): true {}
    /** @alias sort_elements @tentative-return-type */
    public function uasort(callable $callback): true {}
    /** @alias sort_elements @tentative-return-type */
    public function uksort(callable $callback): true {}
    /** @alias sort_elements @tentative-return-type */
    public function natsort(): true {}
    /** @alias sort_elements @tentative-return-type */
    public function natcasesort(): true {}
    /** @alias ArrayObject::unserialize @tentative-return-type */
    public function unserialize(string $data): void {}
    /** @alias ArrayObject::serialize @tentative-return-type */
    public function serialize(): string {}
    /** @alias array_object_magic_serialize @tentative-return-type */
    public function __serialize(): array {}
    /** @alias array_object_magic_unserialize @tentative-return-type */
    public function __unserialize(array $data): void {}
    /** @tentative-return-type */
    public function rewind(): void {}
    /** @tentative-return-type */
    public function current(): mixed {}
    /** @tentative-return-type */
    public function key(): string|int|null {}
    /** @tentative-return-type */
    public function next(): void {}
    /** @tentative-return-type */
    public function valid(): bool {}
    /** @tentative-return-type */
    public function seek(int $offset): void {}
    /** @alias ArrayObject::__debugInfo @tentative-return-type */
    public function __debugInfo(): array {}
}


class RecursiveArrayIterator extends ArrayIterator implements RecursiveIterator
{
    public const int CHILD_ARRAYS_ONLY = 4;
    /** @tentative-return-type */
    public function hasChildren(): bool {}
    /** @tentative-return-type */
    public function getChildren(): ?RecursiveArrayIterator {}
}

