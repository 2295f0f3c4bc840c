<?php

class SplFixedArray implements IteratorAggregate, ArrayAccess, Countable, JsonSerializable
{
    public function __construct(int $size = 0) {}
    /** @tentative-return-type */
    #[\Deprecated(since: '8.4', message: 'this method is obsolete, as serialization hooks are provided by __unserialize() and __serialize()')]
    public function __wakeup(): void {}
    public function __serialize(): array {}
    public function __unserialize(array $data): void {}
    /** @tentative-return-type */
    public function count(): int {}
    /** @tentative-return-type */
    public function toArray(): array {}
    /** @tentative-return-type */
    public static function fromArray(array $array, bool $preserveKeys = true): SplFixedArray {}
    /** @tentative-return-type */
    public function getSize(): int {}
    /** @tentative-return-type */
    public function setSize(int $size): true {}
    /** @tentative-return-type */
    public function offsetExists($index): bool {}
    /** @tentative-return-type */
    public function offsetGet($index): mixed {}
    /** @tentative-return-type */
    public function offsetSet($index, mixed $value): void {}
    /** @tentative-return-type */
    public function offsetUnset($index): void {}
    public function getIterator(): Iterator {}
    /** @alias toArray */
    public function jsonSerialize(): array {}
}

