<?php

// @extension dom

class DOMImplementation
{
    /** @tentative-return-type */
    public function hasFeature(string $feature, string $version): bool {}
    public function createDocumentType(string $qualifiedName, string $publicId = "", string $systemId = "") {}
    /** @tentative-return-type */
    public function createDocument(?string $namespace = null, string $qualifiedName = "", ?DOMDocumentType $doctype = null): DOMDocument {}
}

class DOMDocumentFragment extends DOMNode implements DOMParentNode
{
    /** @virtual */
    public ?DOMElement $firstElementChild;
    /** @virtual */
    public ?DOMElement $lastElementChild;
    /** @virtual */
    public int $childElementCount;
    public function __construct() {}
    /** @tentative-return-type */
    public function appendXML(string $data): bool {}
    /** @alias place_nodes */
    public function append(...$nodes): void {}
    /** @alias place_nodes */
    public function prepend(...$nodes): void {}
    /** @alias place_nodes */
    public function replaceChildren(...$nodes): void {}
}

class DOMAttr extends DOMNode
{
    /** @virtual */
    public string $name;
    /** @virtual */
    public bool $specified;
    /** @virtual */
    public string $value;
    /** @virtual */
    public ?DOMElement $ownerElement;
    /** @virtual */
    public mixed $schemaTypeInfo;
    public function __construct(string $name, string $value = "") {}
    /** @tentative-return-type */
    public function isId(): bool {}
}

class DOMComment extends DOMCharacterData
{
    public function __construct(string $data = "") {}
}

class DOMCdataSection extends DOMText
{
    public function __construct(string $data) {}
}

class DOMDocumentType extends DOMNode
{
    /** @virtual */
    public string $name;
    /** @virtual */
    public DOMNamedNodeMap $entities;
    /** @virtual */
    public DOMNamedNodeMap $notations;
    /** @virtual */
    public string $publicId;
    /** @virtual */
    public string $systemId;
    /** @virtual */
    public ?string $internalSubset;
}

class DOMNotation extends DOMNode
{
    /** @virtual */
    public string $publicId;
    /** @virtual */
    public string $systemId;
}

class DOMEntity extends DOMNode
{
    /** @virtual */
    public ?string $publicId;
    /** @virtual */
    public ?string $systemId;
    /** @virtual */
    public ?string $notationName;
    /** @virtual */
    public ?string $actualEncoding;
    /** @virtual */
    public ?string $encoding;
    /** @virtual */
    public ?string $version;
}

class DOMEntityReference extends DOMNode
{
    public function __construct(string $name) {}
}

class DOMProcessingInstruction extends DOMNode
{
    /** @virtual */
    public string $target;
    /** @virtual */
    public string $data;
    public function __construct(string $name, string $value = "") {}
}

