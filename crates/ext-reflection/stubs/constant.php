<?php

class ReflectionConstant implements Reflector
{
    public string $name;
    public function __construct(string $name) {}
    /** @alias name_of */
    public function getName(): string {}
    /** @alias namespace_name */
    public function getNamespaceName(): string {}
    /** @alias short_name */
    public function getShortName(): string {}
    public function getValue(): mixed {}
    public function isDeprecated(): bool {}
    public function getFileName(): string|false {}
    public function getExtension(): ?ReflectionExtension {}
    public function getExtensionName(): string|false {}
    public function __toString(): string {}
    public function getAttributes(?string $name = null, int $flags = 0): array {}
}
