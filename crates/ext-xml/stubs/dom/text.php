<?php

// @extension dom

class DOMCharacterData extends DOMNode implements DOMChildNode
{
    /** @virtual */
    public string $data;
    /** @virtual */
    public int $length;
    /** @virtual */
    public ?DOMElement $previousElementSibling;
    /** @virtual */
    public ?DOMElement $nextElementSibling;
    /** @tentative-return-type */
    public function appendData(string $data): true {}
    public function substringData(int $offset, int $count) {}
    /** @tentative-return-type */
    public function insertData(int $offset, string $data): bool {}
    /** @tentative-return-type */
    public function deleteData(int $offset, int $count): bool {}
    /** @tentative-return-type */
    public function replaceData(int $offset, int $count, string $data): bool {}
    /** @alias place_nodes */
    public function replaceWith(...$nodes): void {}
    /** @alias remove_from_parent */
    public function remove(): void {}
    /** @alias place_nodes */
    public function before(...$nodes): void {}
    /** @alias place_nodes */
    public function after(...$nodes): void {}
}

class DOMText extends DOMCharacterData
{
    /** @virtual */
    public string $wholeText;
    public function __construct(string $data = "") {}
    /** @tentative-return-type */
    public function isWhitespaceInElementContent(): bool {}
    /** @alias isWhitespaceInElementContent @tentative-return-type */
    public function isElementContentWhitespace(): bool {}
    public function splitText(int $offset) {}
}

