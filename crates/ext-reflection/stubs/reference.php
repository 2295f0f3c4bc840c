<?php

final class ReflectionReference
{
    public static function fromArrayElement(array $array, string|int $key): ?ReflectionReference {}
    public function getId(): string {}
    /** @alias refuse_clone */
    private function __clone(): void {}
    private function __construct() {}
}
