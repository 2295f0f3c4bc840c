<?php

class SplFileInfo implements Stringable
{
    public function __construct(string $filename) {}
    /** @tentative-return-type */
    public function getPath(): string {}
    /** @tentative-return-type */
    public function getFilename(): string {}
    /** @tentative-return-type */
    public function getExtension(): string {}
    /** @tentative-return-type */
    public function getBasename(string $suffix = ""): string {}
    /** @tentative-return-type */
    public function getPathname(): string {}
    /** @alias query_status @tentative-return-type */
    public function getPerms(): int|false {}
    /** @alias query_status @tentative-return-type */
    public function getInode(): int|false {}
    /** @alias query_status @tentative-return-type */
    public function getSize(): int|false {}
    /** @alias query_status @tentative-return-type */
    public function getOwner(): int|false {}
    /** @alias query_status @tentative-return-type */
    public function getGroup(): int|false {}
    /** @alias query_status @tentative-return-type */
    public function getATime(): int|false {}
    /** @alias query_status @tentative-return-type */
    public function getMTime(): int|false {}
    /** @alias query_status @tentative-return-type */
    public function getCTime(): int|false {}
    /** @alias query_status @tentative-return-type */
    public function getType(): string|false {}
    /** @alias query_status @tentative-return-type */
    public function isWritable(): bool {}
    /** @alias query_status @tentative-return-type */
    public function isReadable(): bool {}
    /** @alias query_status @tentative-return-type */
    public function isExecutable(): bool {}
    /** @alias query_status @tentative-return-type */
    public function isFile(): bool {}
    /** @alias query_status @tentative-return-type */
    public function isDir(): bool {}
    /** @alias query_status @tentative-return-type */
    public function isLink(): bool {}
    /** @tentative-return-type */
    public function getLinkTarget(): string|false {}
    /** @tentative-return-type */
    public function getRealPath(): string|false {}
    /** @tentative-return-type */
    public function getFileInfo(?string $class = null): SplFileInfo {}
    /** @tentative-return-type */
    public function getPathInfo(?string $class = null): ?SplFileInfo {}
    /** @tentative-return-type */
    public function openFile(string $mode = "r", bool $useIncludePath = false, $context = null): SplFileObject {}
    /** @tentative-return-type */
    public function setFileClass(string $class = SplFileObject::class): void {}
    /** @tentative-return-type */
    public function setInfoClass(string $class = SplFileInfo::class): void {}
    /** @alias getPathname */
    public function __toString(): string {}
    /** @tentative-return-type */
    public function __debugInfo(): array {}
    #[\Deprecated(since: '8.2')]
    final public function _bad_state_ex(): void {}
}

