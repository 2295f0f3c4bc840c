<?php

class RegexIterator extends FilterIterator
{
    public const int USE_KEY = 1;
    public const int INVERT_MATCH = 2;
    public const int MATCH = 0;
    public const int GET_MATCH = 1;
    public const int ALL_MATCHES = 2;
    public const int SPLIT = 3;
    public const int REPLACE = 4;
    public ?string $replacement = null;
    public function __construct(Iterator $iterator, string $pattern, int $mode = RegexIterator::MATCH, int $flags = 0, int $pregFlags = 0) {}
    /** @tentative-return-type */
    public function accept(): bool {}
    /** @tentative-return-type */
    public function getMode(): int {}
    /** @tentative-return-type */
    public function setMode(int $mode): void {}
    /** @tentative-return-type */
    public function getFlags(): int {}
    /** @tentative-return-type */
    public function setFlags(int $flags): void {}
    /** @tentative-return-type */
    public function getRegex(): string {}
    /** @tentative-return-type */
    public function getPregFlags(): int {}
    /** @tentative-return-type */
    public function setPregFlags(int $pregFlags): void {}
}

class RecursiveRegexIterator extends RegexIterator implements RecursiveIterator
{
    public function __construct(RecursiveIterator $iterator, string $pattern, int $mode = RecursiveRegexIterator::MATCH, int $flags = 0, int $pregFlags = 0) {}
    /** @tentative-return-type */
    public function accept(): bool {}
    /** @tentative-return-type */
    public function hasChildren(): bool {}
    /** @tentative-return-type */
    public function getChildren(): RecursiveRegexIterator {}
}

