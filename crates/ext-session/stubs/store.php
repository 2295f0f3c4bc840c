<?php

function session_set_save_handler($open, $close = UNKNOWN, callable $read = UNKNOWN, callable $write = UNKNOWN, callable $destroy = UNKNOWN, callable $gc = UNKNOWN, ?callable $create_sid = null, ?callable $validate_sid = null, ?callable $update_timestamp = null): bool {}
interface SessionHandlerInterface
{
    /** @tentative-return-type */
    public function open(string $path, string $name): bool;
    /** @tentative-return-type */
    public function close(): bool;
    /** @tentative-return-type */
    public function read(string $id): string|false;
    /** @tentative-return-type */
    public function write(string $id, string $data): bool;
    /** @tentative-return-type */
    public function destroy(string $id): bool;
    /** @tentative-return-type */
    public function gc(int $max_lifetime): int|false;
}

interface SessionIdInterface
{
    /** @tentative-return-type */
    public function create_sid(): string;
}

interface SessionUpdateTimestampHandlerInterface
{
    /** @tentative-return-type */
    public function validateId(string $id): bool;
    /** @tentative-return-type */
    public function updateTimestamp(string $id, string $data): bool;
}

