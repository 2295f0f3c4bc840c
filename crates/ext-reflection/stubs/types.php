<?php

abstract class ReflectionType implements Stringable
{
    /** @alias refuse_clone */
    private function __clone(): void {}
    /** @tentative-return-type */
    public function allowsNull(): bool {}
    public function __toString(): string {}
}

class ReflectionNamedType extends ReflectionType
{
    /** @tentative-return-type */
    public function getName(): string {}
    /** @tentative-return-type */
    public function isBuiltin(): bool {}
}

class ReflectionUnionType extends ReflectionType
{
    public function getTypes(): array {}
}

class ReflectionIntersectionType extends ReflectionType
{
    public function getTypes(): array {}
}
