<?php

final class Fiber
{
    public function __construct(callable $callback) {}
    public function start(/** @named */ mixed ...$args): mixed {}
    public function resume(mixed $value = null): mixed {}
    public function getReturn(): mixed {}
    public function throw(Throwable $exception): mixed {}
    public function isStarted(): bool {}
    public function isSuspended(): bool {}
    public function isRunning(): bool {}
    public function isTerminated(): bool {}
    public static function suspend(mixed $value = null): mixed {}
    public static function getCurrent(): ?Fiber {}
}

final class FiberError extends Error
{
    public function __construct() {}
}
