<?php

// @extension dom

class DOMElement extends DOMNode implements DOMParentNode, DOMChildNode
{
    /** @virtual */
    public string $tagName;
    /** @virtual */
    public string $className;
    /** @virtual */
    public string $id;
    /** @virtual */
    public mixed $schemaTypeInfo;
    /** @virtual */
    public ?DOMElement $firstElementChild;
    /** @virtual */
    public ?DOMElement $lastElementChild;
    /** @virtual */
    public int $childElementCount;
    /** @virtual */
    public ?DOMElement $previousElementSibling;
    /** @virtual */
    public ?DOMElement $nextElementSibling;
    public function __construct(string $qualifiedName, ?string $value = null, string $namespace = "") {}
    /** @tentative-return-type */
    public function getAttribute(string $qualifiedName): string {}
    public function getAttributeNames(): array {}
    /** @tentative-return-type */
    public function getAttributeNS(?string $namespace, string $localName): string {}
    public function getAttributeNode(string $qualifiedName) {}
    public function getAttributeNodeNS(?string $namespace, string $localName) {}
    /** @tentative-return-type */
    public function getElementsByTagName(string $qualifiedName): DOMNodeList {}
    /** @tentative-return-type */
    public function getElementsByTagNameNS(?string $namespace, string $localName): DOMNodeList {}
    /** @tentative-return-type */
    public function hasAttribute(string $qualifiedName): bool {}
    /** @tentative-return-type */
    public function hasAttributeNS(?string $namespace, string $localName): bool {}
    /** @tentative-return-type */
    public function removeAttribute(string $qualifiedName): bool {}
    /** @tentative-return-type */
    public function removeAttributeNS(?string $namespace, string $localName): void {}
    public function removeAttributeNode(DOMAttr $attr) {}
    public function setAttribute(string $qualifiedName, string $value) {}
    /** @tentative-return-type */
    public function setAttributeNS(?string $namespace, string $qualifiedName, string $value): void {}
    public function setAttributeNode(DOMAttr $attr) {}
    /** @alias setAttributeNode */
    public function setAttributeNodeNS(DOMAttr $attr) {}
    /** @tentative-return-type */
    public function setIdAttribute(string $qualifiedName, bool $isId): void {}
    /** @tentative-return-type */
    public function setIdAttributeNS(string $namespace, string $qualifiedName, bool $isId): void {}
    /** @tentative-return-type */
    public function setIdAttributeNode(DOMAttr $attr, bool $isId): void {}
    public function toggleAttribute(string $qualifiedName, ?bool $force = null): bool {}
    /** @alias remove_from_parent */
    public function remove(): void {}
    /** @alias place_nodes */
    public function before(...$nodes): void {}
    /** @alias place_nodes */
    public function after(...$nodes): void {}
    /** @alias place_nodes */
    public function replaceWith(...$nodes): void {}
    /** @alias place_nodes */
    public function append(...$nodes): void {}
    /** @alias place_nodes */
    public function prepend(...$nodes): void {}
    /** @alias place_nodes */
    public function replaceChildren(...$nodes): void {}
    public function insertAdjacentElement(string $where, DOMElement $element): ?DOMElement {}
    public function insertAdjacentText(string $where, string $data): void {}
}

