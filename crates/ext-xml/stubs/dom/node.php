<?php

// @extension dom

class DOMNode
{
    public const int DOCUMENT_POSITION_DISCONNECTED = 1;
    public const int DOCUMENT_POSITION_PRECEDING = 2;
    public const int DOCUMENT_POSITION_FOLLOWING = 4;
    public const int DOCUMENT_POSITION_CONTAINS = 8;
    public const int DOCUMENT_POSITION_CONTAINED_BY = 16;
    public const int DOCUMENT_POSITION_IMPLEMENTATION_SPECIFIC = 32;
    /** @virtual */
    public string $nodeName;
    /** @virtual */
    public ?string $nodeValue;
    /** @virtual */
    public int $nodeType;
    /** @virtual */
    public ?DOMNode $parentNode;
    /** @virtual */
    public ?DOMElement $parentElement;
    /** @virtual */
    public DOMNodeList $childNodes;
    /** @virtual */
    public ?DOMNode $firstChild;
    /** @virtual */
    public ?DOMNode $lastChild;
    /** @virtual */
    public ?DOMNode $previousSibling;
    /** @virtual */
    public ?DOMNode $nextSibling;
    /** @virtual */
    public ?DOMNamedNodeMap $attributes;
    /** @virtual */
    public bool $isConnected;
    /** @virtual */
    public ?DOMDocument $ownerDocument;
    /** @virtual */
    public ?string $namespaceURI;
    /** @virtual */
    public string $prefix;
    /** @virtual */
    public ?string $localName;
    /** @virtual */
    public ?string $baseURI;
    /** @virtual */
    public string $textContent;
    public function appendChild(DOMNode $node) {}
    /** @tentative-return-type */
    public function C14N(bool $exclusive = false, bool $withComments = false, ?array $xpath = null, ?array $nsPrefixes = null): string|false {}
    /** @tentative-return-type */
    public function C14NFile(string $uri, bool $exclusive = false, bool $withComments = false, ?array $xpath = null, ?array $nsPrefixes = null): int|false {}
    public function cloneNode(bool $deep = false) {}
    /** @tentative-return-type */
    public function getLineNo(): int {}
    /** @tentative-return-type */
    public function getNodePath(): ?string {}
    /** @tentative-return-type */
    public function hasAttributes(): bool {}
    /** @tentative-return-type */
    public function hasChildNodes(): bool {}
    public function insertBefore(DOMNode $node, ?DOMNode $child = null) {}
    /** @tentative-return-type */
    public function isDefaultNamespace(string $namespace): bool {}
    /** @tentative-return-type */
    public function isSameNode(DOMNode $otherNode): bool {}
    public function isEqualNode(?DOMNode $otherNode): bool {}
    /** @tentative-return-type */
    public function isSupported(string $feature, string $version): bool {}
    /** @tentative-return-type */
    public function lookupNamespaceURI(?string $prefix): ?string {}
    /** @tentative-return-type */
    public function lookupPrefix(string $namespace): ?string {}
    /** @alias normalize @tentative-return-type */
    public function normalize(): void {}
    public function removeChild(DOMNode $child) {}
    public function replaceChild(DOMNode $node, DOMNode $child) {}
    public function contains(DOMNode|DOMNameSpaceNode|null $other): bool {}
    public function getRootNode(?array $options = null): DOMNode {}
    public function compareDocumentPosition(DOMNode $other): int {}
    public function __sleep(): array {}
    public function __wakeup(): void {}
}

class DOMNameSpaceNode
{
    /** @virtual */
    public string $nodeName;
    /** @virtual */
    public ?string $nodeValue;
    /** @virtual */
    public int $nodeType;
    /** @virtual */
    public string $prefix;
    /** @virtual */
    public ?string $localName;
    /** @virtual */
    public ?string $namespaceURI;
    /** @virtual */
    public bool $isConnected;
    /** @virtual */
    public ?DOMDocument $ownerDocument;
    /** @virtual */
    public ?DOMNode $parentNode;
    /** @virtual */
    public ?DOMElement $parentElement;
    public function __sleep(): array {}
    public function __wakeup(): void {}
}

