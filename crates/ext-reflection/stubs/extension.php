<?php

class ReflectionExtension implements Reflector
{
    public string $name;
    /** @alias refuse_clone */
    private function __clone(): void {}
    public function __construct(string $name) {}
    public function __toString(): string {}
    /** @tentative-return-type @alias name_of */
    public function getName(): string {}
    /** @tentative-return-type */
    public function getVersion(): ?string {}
    /** @tentative-return-type */
    public function getFunctions(): array {}
    /** @tentative-return-type */
    public function getConstants(): array {}
    /** @tentative-return-type */
    public function getINIEntries(): array {}
    /** @tentative-return-type */
    public function getClasses(): array {}
    /** @tentative-return-type */
    public function getClassNames(): array {}
    /** @tentative-return-type */
    public function getDependencies(): array {}
    /** @tentative-return-type */
    public function info(): void {}
    /** @tentative-return-type */
    public function isPersistent(): bool {}
    /** @tentative-return-type */
    public function isTemporary(): bool {}
}

class ReflectionZendExtension implements Reflector
{
    public string $name;
    /** @alias refuse_clone */
    private function __clone(): void {}
    public function __construct(string $name) {}
    /** @alias missing_subject */
    public function __toString(): string {}
    /** @tentative-return-type @alias missing_subject */
    public function getName(): string {}
    /** @tentative-return-type @alias missing_subject */
    public function getVersion(): string {}
    /** @tentative-return-type @alias missing_subject */
    public function getAuthor(): string {}
    /** @tentative-return-type @alias missing_subject */
    public function getURL(): string {}
    /** @tentative-return-type @alias missing_subject */
    public function getCopyright(): string {}
}
