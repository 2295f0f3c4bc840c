<?php

class SplObjectStorage implements Countable, SeekableIterator, Serializable, ArrayAccess
{
    /** @tentative-return-type */
    #[\Deprecated(since: '8.5', message: 'use method SplObjectStorage::offsetSet() instead')]
    /** @alias offsetSet */
    public function attach(object $object, mixed $info = null): void {}
    /** @tentative-return-type */
    #[\Deprecated(since: '8.5', message: 'use method SplObjectStorage::offsetUnset() instead')]
    /** @alias offsetUnset */
    public function detach(object $object): void {}
    /** @tentative-return-type */
    #[\Deprecated(since: '8.5', message: 'use method SplObjectStorage::offsetExists() instead')]
    /** @alias offsetExists */
    public function contains(object $object): bool {}
    /** @tentative-return-type */
    public function addAll(SplObjectStorage $storage): int {}
    /** @tentative-return-type */
    public function removeAll(SplObjectStorage $storage): int {}
    /** @tentative-return-type */
    public function removeAllExcept(SplObjectStorage $storage): int {}
    /** @tentative-return-type */
    public function getInfo(): mixed {}
    /** @tentative-return-type */
    public function setInfo(mixed $info): void {}
    /** @tentative-return-type */
    public function count(int $mode = COUNT_NORMAL): int {}
    /** @tentative-return-type */
    public function rewind(): void {}
    /** @tentative-return-type */
    public function valid(): bool {}
    /** @tentative-return-type */
    public function key(): int {}
    /** @tentative-return-type */
    public function current(): object {}
    /** @tentative-return-type */
    public function next(): void {}
    public function seek(int $offset): void {}
    /** @tentative-return-type */
    public function unserialize(string $data): void {}
    /** @tentative-return-type */
    public function serialize(): string {}
    /** @tentative-return-type */
    public function offsetExists($object): bool {}
    /** @tentative-return-type */
    public function offsetGet($object): mixed {}
    /** @tentative-return-type */
    public function offsetSet($object, mixed $info = null): void {}
    /** @tentative-return-type */
    public function offsetUnset($object): void {}
    /** @tentative-return-type */
    public function getHash(object $object): string {}
    /** @tentative-return-type */
    public function __serialize(): array {}
    /** @tentative-return-type */
    public function __unserialize(array $data): void {}
    /** @tentative-return-type */
    public function __debugInfo(): array {}
}

interface SplObserver
{
    /** @tentative-return-type */
    public function update(SplSubject $subject): void;
}

interface SplSubject
{
    /** @tentative-return-type */
    public function attach(SplObserver $observer): void;
    /** @tentative-return-type */
    public function detach(SplObserver $observer): void;
    /** @tentative-return-type */
    public function notify(): void;
}

