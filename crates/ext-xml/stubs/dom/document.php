<?php

// @extension dom

class DOMDocument extends DOMNode implements DOMParentNode
{
    /** @virtual */
    public ?DOMDocumentType $doctype;
    /** @virtual */
    public DOMImplementation $implementation;
    /** @virtual */
    public ?DOMElement $documentElement;
    /** @virtual */
    public ?string $actualEncoding;
    /** @virtual */
    public ?string $encoding;
    /** @virtual */
    public ?string $xmlEncoding;
    /** @virtual */
    public bool $standalone;
    /** @virtual */
    public bool $xmlStandalone;
    /** @virtual */
    public ?string $version;
    /** @virtual */
    public ?string $xmlVersion;
    /** @virtual */
    public bool $strictErrorChecking;
    /** @virtual */
    public ?string $documentURI;
    /** @virtual */
    public mixed $config;
    /** @virtual */
    public bool $formatOutput;
    /** @virtual */
    public bool $validateOnParse;
    /** @virtual */
    public bool $resolveExternals;
    /** @virtual */
    public bool $preserveWhiteSpace;
    /** @virtual */
    public bool $recover;
    /** @virtual */
    public bool $substituteEntities;
    /** @virtual */
    public ?DOMElement $firstElementChild;
    /** @virtual */
    public ?DOMElement $lastElementChild;
    /** @virtual */
    public int $childElementCount;
    public function __construct(string $version = "1.0", string $encoding = "") {}
    public function createAttribute(string $localName) {}
    public function createAttributeNS(?string $namespace, string $qualifiedName) {}
    public function createCDATASection(string $data) {}
    /** @tentative-return-type */
    public function createComment(string $data): DOMComment {}
    /** @tentative-return-type */
    public function createDocumentFragment(): DOMDocumentFragment {}
    public function createElement(string $localName, string $value = "") {}
    public function createElementNS(?string $namespace, string $qualifiedName, string $value = "") {}
    public function createEntityReference(string $name) {}
    public function createProcessingInstruction(string $target, string $data = "") {}
    /** @tentative-return-type */
    public function createTextNode(string $data): DOMText {}
    /** @tentative-return-type */
    public function getElementById(string $elementId): ?DOMElement {}
    /** @alias getElementsByTagName @tentative-return-type */
    public function getElementsByTagName(string $qualifiedName): DOMNodeList {}
    /** @alias getElementsByTagNameNS @tentative-return-type */
    public function getElementsByTagNameNS(?string $namespace, string $localName): DOMNodeList {}
    public function importNode(DOMNode $node, bool $deep = false) {}
    /** @tentative-return-type */
    public function load(string $filename, int $options = 0): bool {}
    /** @tentative-return-type */
    public function loadXML(string $source, int $options = 0): bool {}
    /** @alias normalize @tentative-return-type */
    public function normalizeDocument(): void {}
    /** @tentative-return-type */
    public function registerNodeClass(string $baseClass, ?string $extendedClass): true {}
    /** @tentative-return-type */
    public function save(string $filename, int $options = 0): int|false {}
    /** @tentative-return-type */
    public function loadHTML(string $source, int $options = 0): bool {}
    /** @tentative-return-type */
    public function loadHTMLFile(string $filename, int $options = 0): bool {}
    /** @tentative-return-type */
    public function saveHTML(?DOMNode $node = null): string|false {}
    /** @tentative-return-type */
    public function saveHTMLFile(string $filename): int|false {}
    /** @tentative-return-type */
    public function saveXML(?DOMNode $node = null, int $options = 0): string|false {}
    /** @alias validate_by_schema @tentative-return-type */
    public function schemaValidate(string $filename, int $flags = 0): bool {}
    /** @alias validate_by_schema @tentative-return-type */
    public function schemaValidateSource(string $source, int $flags = 0): bool {}
    /** @alias validate_by_schema @tentative-return-type */
    public function relaxNGValidate(string $filename): bool {}
    /** @alias validate_by_schema @tentative-return-type */
    public function relaxNGValidateSource(string $source): bool {}
    /** @tentative-return-type */
    public function validate(): bool {}
    /** @tentative-return-type */
    public function xinclude(int $options = 0): int|false {}
    /** @tentative-return-type */
    public function adoptNode(DOMNode $node): DOMNode|false {}
    /** @alias place_nodes */
    public function append(...$nodes): void {}
    /** @alias place_nodes */
    public function prepend(...$nodes): void {}
    /** @alias place_nodes */
    public function replaceChildren(...$nodes): void {}
}

