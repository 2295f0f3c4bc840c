<?php

// @extension dom

namespace Dom;

const INDEX_SIZE_ERR = 1;
const STRING_SIZE_ERR = 2;
const HIERARCHY_REQUEST_ERR = 3;
const WRONG_DOCUMENT_ERR = 4;
const INVALID_CHARACTER_ERR = 5;
const NO_DATA_ALLOWED_ERR = 6;
const NO_MODIFICATION_ALLOWED_ERR = 7;
const NOT_FOUND_ERR = 8;
const NOT_SUPPORTED_ERR = 9;
const INUSE_ATTRIBUTE_ERR = 10;
const INVALID_STATE_ERR = 11;
const SYNTAX_ERR = 12;
const INVALID_MODIFICATION_ERR = 13;
const NAMESPACE_ERR = 14;
const VALIDATION_ERR = 16;
const HTML_NO_DEFAULT_NS = 2147483648;
interface ParentNode
{
    public function append(\Dom\Node|string ...$nodes): void;
    public function prepend(\Dom\Node|string ...$nodes): void;
    public function replaceChildren(\Dom\Node|string ...$nodes): void;
    public function querySelector(string $selectors): ?\Dom\Element;
    public function querySelectorAll(string $selectors): \Dom\NodeList;
}

interface ChildNode
{
    public function remove(): void;
    public function before(\Dom\Node|string ...$nodes): void;
    public function after(\Dom\Node|string ...$nodes): void;
    public function replaceWith(\Dom\Node|string ...$nodes): void;
}

enum AdjacentPosition: string
{
    case BeforeBegin = 'beforebegin';
    case AfterBegin = 'afterbegin';
    case BeforeEnd = 'beforeend';
    case AfterEnd = 'afterend';
}

class Implementation
{
    public function createDocumentType(string $qualifiedName, string $publicId, string $systemId): \Dom\DocumentType {}
    public function createDocument(?string $namespace, string $qualifiedName, ?\Dom\DocumentType $doctype = null): \Dom\XMLDocument {}
    public function createHTMLDocument(?string $title = null): \Dom\HTMLDocument {}
}

class Node
{
    public const int DOCUMENT_POSITION_DISCONNECTED = 1;
    public const int DOCUMENT_POSITION_PRECEDING = 2;
    public const int DOCUMENT_POSITION_FOLLOWING = 4;
    public const int DOCUMENT_POSITION_CONTAINS = 8;
    public const int DOCUMENT_POSITION_CONTAINED_BY = 16;
    public const int DOCUMENT_POSITION_IMPLEMENTATION_SPECIFIC = 32;
    /** @virtual */
    public int $nodeType;
    /** @virtual */
    public string $nodeName;
    /** @virtual */
    public string $baseURI;
    /** @virtual */
    public bool $isConnected;
    /** @virtual */
    public ?\Dom\Document $ownerDocument;
    /** @virtual */
    public ?\Dom\Node $parentNode;
    /** @virtual */
    public ?\Dom\Element $parentElement;
    /** @virtual */
    public \Dom\NodeList $childNodes;
    /** @virtual */
    public ?\Dom\Node $firstChild;
    /** @virtual */
    public ?\Dom\Node $lastChild;
    /** @virtual */
    public ?\Dom\Node $previousSibling;
    /** @virtual */
    public ?\Dom\Node $nextSibling;
    /** @virtual */
    public ?string $nodeValue;
    /** @virtual */
    public ?string $textContent;
    final private function __construct() {}
    /** @alias get_root_node */
    public function getRootNode(array $options = []): \Dom\Node {}
    /** @alias has_child_nodes */
    public function hasChildNodes(): bool {}
    /** @alias normalize */
    public function normalize(): void {}
    /** @alias clone_node */
    public function cloneNode(bool $deep = false): \Dom\Node {}
    /** @alias is_equal_node */
    public function isEqualNode(?\Dom\Node $otherNode): bool {}
    public function isSameNode(?\Dom\Node $otherNode): bool {}
    /** @alias compare_document_position */
    public function compareDocumentPosition(\Dom\Node $other): int {}
    public function contains(?\Dom\Node $other): bool {}
    public function lookupPrefix(?string $namespace): ?string {}
    public function lookupNamespaceURI(?string $prefix): ?string {}
    public function isDefaultNamespace(?string $namespace): bool {}
    /** @alias dom_node_insert_before */
    public function insertBefore(\Dom\Node $node, ?\Dom\Node $child): \Dom\Node {}
    /** @alias dom_node_append_child */
    public function appendChild(\Dom\Node $node): \Dom\Node {}
    /** @alias dom_node_replace_child */
    public function replaceChild(\Dom\Node $node, \Dom\Node $child): \Dom\Node {}
    /** @alias dom_node_remove_child */
    public function removeChild(\Dom\Node $child): \Dom\Node {}
    /** @alias get_line_no */
    public function getLineNo(): int {}
    /** @alias get_node_path */
    public function getNodePath(): string {}
    /** @alias c14n */
    public function C14N(bool $exclusive = false, bool $withComments = false, ?array $xpath = null, ?array $nsPrefixes = null): string|false {}
    /** @alias c14n_file */
    public function C14NFile(string $uri, bool $exclusive = false, bool $withComments = false, ?array $xpath = null, ?array $nsPrefixes = null): int|false {}
    /** @alias sleep */
    public function __sleep(): array {}
    /** @alias wakeup */
    public function __wakeup(): void {}
}

final readonly class NamespaceInfo
{
    public readonly ?string $prefix;
    public readonly ?string $namespaceURI;
    public readonly \Dom\Element $element;
    private function __construct() {}
}

class DocumentFragment extends \Dom\Node implements \Dom\ParentNode
{
    /** @virtual */
    public \Dom\HTMLCollection $children;
    /** @virtual */
    public ?\Dom\Element $firstElementChild;
    /** @virtual */
    public ?\Dom\Element $lastElementChild;
    /** @virtual */
    public int $childElementCount;
    /** @alias append_xml */
    public function appendXml(string $data): bool {}
    /** @alias place_nodes */
    public function append(\Dom\Node|string ...$nodes): void {}
    /** @alias place_nodes */
    public function prepend(\Dom\Node|string ...$nodes): void {}
    /** @alias place_nodes */
    public function replaceChildren(\Dom\Node|string ...$nodes): void {}
    public function querySelector(string $selectors): ?\Dom\Element {}
    public function querySelectorAll(string $selectors): \Dom\NodeList {}
}

abstract class Document extends \Dom\Node implements \Dom\ParentNode
{
    /** @virtual */
    public \Dom\HTMLCollection $children;
    /** @virtual */
    public ?\Dom\Element $firstElementChild;
    /** @virtual */
    public ?\Dom\Element $lastElementChild;
    /** @virtual */
    public int $childElementCount;
    /** @virtual */
    public \Dom\Implementation $implementation;
    /** @virtual */
    public string $URL;
    /** @virtual */
    public string $documentURI;
    /** @virtual */
    public string $characterSet;
    /** @virtual */
    public string $charset;
    /** @virtual */
    public string $inputEncoding;
    /** @virtual */
    public ?\Dom\DocumentType $doctype;
    /** @virtual */
    public ?\Dom\Element $documentElement;
    /** @virtual */
    public ?\Dom\HTMLElement $body;
    /** @virtual */
    public ?\Dom\HTMLElement $head;
    /** @virtual */
    public string $title;
    /** @alias tagged_elements */
    public function getElementsByTagName(string $qualifiedName): \Dom\HTMLCollection {}
    /** @alias get_elements_by_tag_name_ns */
    public function getElementsByTagNameNS(?string $namespace, string $localName): \Dom\HTMLCollection {}
    public function getElementsByClassName(string $classNames): \Dom\HTMLCollection {}
    public function createElement(string $localName): \Dom\Element {}
    public function createElementNS(?string $namespace, string $qualifiedName): \Dom\Element {}
    /** @alias create_document_fragment */
    public function createDocumentFragment(): \Dom\DocumentFragment {}
    /** @alias create_text_node */
    public function createTextNode(string $data): \Dom\Text {}
    /** @alias create_cdata_section */
    public function createCDATASection(string $data): \Dom\CDATASection {}
    /** @alias create_comment */
    public function createComment(string $data): \Dom\Comment {}
    /** @alias create_processing_instruction */
    public function createProcessingInstruction(string $target, string $data): \Dom\ProcessingInstruction {}
    public function importNode(?\Dom\Node $node, bool $deep = false): \Dom\Node {}
    /** @alias adopt_node */
    public function adoptNode(\Dom\Node $node): \Dom\Node {}
    /** @alias create_attribute */
    public function createAttribute(string $localName): \Dom\Attr {}
    public function createAttributeNS(?string $namespace, string $qualifiedName): \Dom\Attr {}
    /** @alias get_element_by_id */
    public function getElementById(string $elementId): ?\Dom\Element {}
    public function registerNodeClass(string $baseClass, ?string $extendedClass): void {}
    /** @alias validate_by_schema */
    public function schemaValidate(string $filename, int $flags = 0): bool {}
    /** @alias validate_by_schema */
    public function schemaValidateSource(string $source, int $flags = 0): bool {}
    /** @alias validate_by_schema */
    public function relaxNgValidate(string $filename): bool {}
    /** @alias validate_by_schema */
    public function relaxNgValidateSource(string $source): bool {}
    /** @alias place_nodes */
    public function append(\Dom\Node|string ...$nodes): void {}
    /** @alias place_nodes */
    public function prepend(\Dom\Node|string ...$nodes): void {}
    /** @alias place_nodes */
    public function replaceChildren(\Dom\Node|string ...$nodes): void {}
    /** @alias document_import_node */
    public function importLegacyNode(\DOMNode $node, bool $deep = false): \Dom\Node {}
    public function querySelector(string $selectors): ?\Dom\Element {}
    public function querySelectorAll(string $selectors): \Dom\NodeList {}
}

final class HTMLDocument extends \Dom\Document
{
    public static function createEmpty(string $encoding = "UTF-8"): \Dom\HTMLDocument {}
    public static function createFromFile(string $path, int $options = 0, ?string $overrideEncoding = null): \Dom\HTMLDocument {}
    public static function createFromString(string $source, int $options = 0, ?string $overrideEncoding = null): \Dom\HTMLDocument {}
    public function saveXml(?\Dom\Node $node = null, int $options = 0): string|false {}
    public function saveXmlFile(string $filename, int $options = 0): int|false {}
    public function saveHtml(?\Dom\Node $node = null): string {}
    public function saveHtmlFile(string $filename): int|false {}
}

final class XMLDocument extends \Dom\Document
{
    /** @virtual */
    public string $xmlEncoding;
    /** @virtual */
    public bool $xmlStandalone;
    /** @virtual */
    public string $xmlVersion;
    /** @virtual */
    public bool $formatOutput;
    public static function createEmpty(string $version = "1.0", string $encoding = "UTF-8"): \Dom\XMLDocument {}
    public static function createFromFile(string $path, int $options = 0, ?string $overrideEncoding = null): \Dom\XMLDocument {}
    public static function createFromString(string $source, int $options = 0, ?string $overrideEncoding = null): \Dom\XMLDocument {}
    /** @alias create_entity_reference */
    public function createEntityReference(string $name): \Dom\EntityReference {}
    /** @alias dom_document_validate */
    public function validate(): bool {}
    public function xinclude(int $options = 0): int {}
    public function saveXml(?\Dom\Node $node = null, int $options = 0): string|false {}
    public function saveXmlFile(string $filename, int $options = 0): int|false {}
}

class NodeList implements \IteratorAggregate, \Countable
{
    /** @virtual */
    public int $length;
    /** @alias count_members */
    public function count(): int {}
    /** @alias iterate_members */
    public function getIterator(): \Iterator {}
    /** @alias item */
    public function item(int $index): ?\Dom\Node {}
}

class NamedNodeMap implements \IteratorAggregate, \Countable
{
    /** @virtual */
    public int $length;
    /** @alias item */
    public function item(int $index): ?\Dom\Attr {}
    /** @alias get_named_item */
    public function getNamedItem(string $qualifiedName): ?\Dom\Attr {}
    /** @alias get_named_item_ns */
    public function getNamedItemNS(?string $namespace, string $localName): ?\Dom\Attr {}
    /** @alias count_members */
    public function count(): int {}
    /** @alias iterate_members */
    public function getIterator(): \Iterator {}
}

class DtdNamedNodeMap implements \IteratorAggregate, \Countable
{
    /** @virtual */
    public int $length;
    /** @alias item */
    public function item(int $index): \Dom\Entity|\Dom\Notation|null {}
    /** @alias get_named_item */
    public function getNamedItem(string $qualifiedName): \Dom\Entity|\Dom\Notation|null {}
    /** @alias get_named_item_ns */
    public function getNamedItemNS(?string $namespace, string $localName): \Dom\Entity|\Dom\Notation|null {}
    /** @alias count_members */
    public function count(): int {}
    /** @alias iterate_members */
    public function getIterator(): \Iterator {}
}

class HTMLCollection implements \IteratorAggregate, \Countable
{
    /** @virtual */
    public int $length;
    /** @alias item */
    public function item(int $index): ?\Dom\Element {}
    public function namedItem(string $key): ?\Dom\Element {}
    /** @alias count_members */
    public function count(): int {}
    /** @alias iterate_members */
    public function getIterator(): \Iterator {}
}

class CharacterData extends \Dom\Node implements \Dom\ChildNode
{
    /** @virtual */
    public ?\Dom\Element $previousElementSibling;
    /** @virtual */
    public ?\Dom\Element $nextElementSibling;
    /** @virtual */
    public string $data;
    /** @virtual */
    public int $length;
    /** @alias substring_data */
    public function substringData(int $offset, int $count): string {}
    public function appendData(string $data): void {}
    public function insertData(int $offset, string $data): void {}
    public function deleteData(int $offset, int $count): void {}
    public function replaceData(int $offset, int $count, string $data): void {}
    /** @alias remove_from_parent */
    public function remove(): void {}
    /** @alias place_nodes */
    public function before(\Dom\Node|string ...$nodes): void {}
    /** @alias place_nodes */
    public function after(\Dom\Node|string ...$nodes): void {}
    /** @alias place_nodes */
    public function replaceWith(\Dom\Node|string ...$nodes): void {}
}

class Attr extends \Dom\Node
{
    /** @virtual */
    public ?string $namespaceURI;
    /** @virtual */
    public ?string $prefix;
    /** @virtual */
    public string $localName;
    /** @virtual */
    public string $name;
    /** @virtual */
    public string $value;
    /** @virtual */
    public ?\Dom\Element $ownerElement;
    /** @virtual */
    public bool $specified;
    /** @alias is_id */
    public function isId(): bool {}
    public function rename(?string $namespaceURI, string $qualifiedName): void {}
}

class Element extends \Dom\Node implements \Dom\ParentNode, \Dom\ChildNode
{
    /** @virtual */
    public ?string $namespaceURI;
    /** @virtual */
    public ?string $prefix;
    /** @virtual */
    public string $localName;
    /** @virtual */
    public string $tagName;
    /** @virtual */
    public \Dom\HTMLCollection $children;
    /** @virtual */
    public ?\Dom\Element $firstElementChild;
    /** @virtual */
    public ?\Dom\Element $lastElementChild;
    /** @virtual */
    public int $childElementCount;
    /** @virtual */
    public ?\Dom\Element $previousElementSibling;
    /** @virtual */
    public ?\Dom\Element $nextElementSibling;
    /** @virtual */
    public string $id;
    /** @virtual */
    public string $className;
    /** @virtual */
    public \Dom\TokenList $classList;
    /** @virtual */
    public \Dom\NamedNodeMap $attributes;
    /** @virtual */
    public string $innerHTML;
    /** @virtual */
    public string $outerHTML;
    /** @virtual */
    public string $substitutedNodeValue;
    /** @alias has_attributes */
    public function hasAttributes(): bool {}
    /** @alias get_attribute_names */
    public function getAttributeNames(): array {}
    public function getAttribute(string $qualifiedName): ?string {}
    public function getAttributeNS(?string $namespace, string $localName): ?string {}
    public function setAttribute(string $qualifiedName, string $value): void {}
    /** @alias set_attribute_ns */
    public function setAttributeNS(?string $namespace, string $qualifiedName, string $value): void {}
    public function removeAttribute(string $qualifiedName): void {}
    /** @alias remove_attribute_ns */
    public function removeAttributeNS(?string $namespace, string $localName): void {}
    /** @alias toggle_attribute */
    public function toggleAttribute(string $qualifiedName, ?bool $force = null): bool {}
    public function hasAttribute(string $qualifiedName): bool {}
    /** @alias has_attribute_ns */
    public function hasAttributeNS(?string $namespace, string $localName): bool {}
    public function getAttributeNode(string $qualifiedName): ?\Dom\Attr {}
    /** @alias get_attribute_node_ns */
    public function getAttributeNodeNS(?string $namespace, string $localName): ?\Dom\Attr {}
    /** @alias set_attribute_node */
    public function setAttributeNode(\Dom\Attr $attr): ?\Dom\Attr {}
    /** @alias set_attribute_node */
    public function setAttributeNodeNS(\Dom\Attr $attr): ?\Dom\Attr {}
    /** @alias remove_attribute_node */
    public function removeAttributeNode(\Dom\Attr $attr): \Dom\Attr {}
    /** @alias tagged_elements */
    public function getElementsByTagName(string $qualifiedName): \Dom\HTMLCollection {}
    /** @alias get_elements_by_tag_name_ns */
    public function getElementsByTagNameNS(?string $namespace, string $localName): \Dom\HTMLCollection {}
    public function getElementsByClassName(string $classNames): \Dom\HTMLCollection {}
    public function insertAdjacentElement(\Dom\AdjacentPosition $where, \Dom\Element $element): ?\Dom\Element {}
    public function insertAdjacentText(\Dom\AdjacentPosition $where, string $data): void {}
    public function insertAdjacentHTML(\Dom\AdjacentPosition $where, string $string): void {}
    /** @alias set_id_attribute */
    public function setIdAttribute(string $qualifiedName, bool $isId): void {}
    public function setIdAttributeNS(?string $namespace, string $qualifiedName, bool $isId): void {}
    /** @alias set_id_attribute_node */
    public function setIdAttributeNode(\Dom\Attr $attr, bool $isId): void {}
    /** @alias remove_from_parent */
    public function remove(): void {}
    /** @alias place_nodes */
    public function before(\Dom\Node|string ...$nodes): void {}
    /** @alias place_nodes */
    public function after(\Dom\Node|string ...$nodes): void {}
    /** @alias place_nodes */
    public function replaceWith(\Dom\Node|string ...$nodes): void {}
    /** @alias place_nodes */
    public function append(\Dom\Node|string ...$nodes): void {}
    /** @alias place_nodes */
    public function prepend(\Dom\Node|string ...$nodes): void {}
    /** @alias place_nodes */
    public function replaceChildren(\Dom\Node|string ...$nodes): void {}
    public function querySelector(string $selectors): ?\Dom\Element {}
    public function querySelectorAll(string $selectors): \Dom\NodeList {}
    public function closest(string $selectors): ?\Dom\Element {}
    public function matches(string $selectors): bool {}
    public function getInScopeNamespaces(): array {}
    public function getDescendantNamespaces(): array {}
    public function rename(?string $namespaceURI, string $qualifiedName): void {}
}

class HTMLElement extends \Dom\Element
{
}

class Text extends \Dom\CharacterData
{
    /** @virtual */
    public string $wholeText;
    /** @alias split_text */
    public function splitText(int $offset): \Dom\Text {}
}

class Comment extends \Dom\CharacterData
{
}

class CDATASection extends \Dom\Text
{
}

class DocumentType extends \Dom\Node implements \Dom\ChildNode
{
    /** @virtual */
    public string $name;
    /** @virtual */
    public \Dom\DtdNamedNodeMap $entities;
    /** @virtual */
    public \Dom\DtdNamedNodeMap $notations;
    /** @virtual */
    public string $publicId;
    /** @virtual */
    public string $systemId;
    /** @virtual */
    public ?string $internalSubset;
    /** @alias remove_from_parent */
    public function remove(): void {}
    /** @alias place_nodes */
    public function before(\Dom\Node|string ...$nodes): void {}
    /** @alias place_nodes */
    public function after(\Dom\Node|string ...$nodes): void {}
    /** @alias place_nodes */
    public function replaceWith(\Dom\Node|string ...$nodes): void {}
}

class Notation extends \Dom\Node
{
    /** @virtual */
    public string $publicId;
    /** @virtual */
    public string $systemId;
}

class Entity extends \Dom\Node
{
    /** @virtual */
    public ?string $publicId;
    /** @virtual */
    public ?string $systemId;
    /** @virtual */
    public ?string $notationName;
}

class EntityReference extends \Dom\Node
{
}

class ProcessingInstruction extends \Dom\CharacterData
{
    /** @virtual */
    public string $target;
}

final class XPath
{
    /** @virtual */
    public \Dom\Document $document;
    /** @virtual */
    public bool $registerNodeNamespaces;
    public function __construct(\Dom\Document $document, bool $registerNodeNS = true) {}
    public function evaluate(string $expression, ?\Dom\Node $contextNode = null, bool $registerNodeNS = true): \Dom\NodeList|string|float|bool|null {}
    /** @alias query */
    public function query(string $expression, ?\Dom\Node $contextNode = null, bool $registerNodeNS = true): \Dom\NodeList {}
    /** @alias register_namespace */
    public function registerNamespace(string $prefix, string $namespace): bool {}
    /** @alias register_php_functions */
    public function registerPhpFunctions(array|string|null $restrict = null): void {}
    /** @alias register_php_function_ns */
    public function registerPhpFunctionNS(string $namespaceURI, string $name, callable $callable): void {}
    /** @alias quote */
    public static function quote(string $str): string {}
}

final class TokenList implements \IteratorAggregate, \Countable
{
    /** @virtual */
    public int $length;
    /** @virtual */
    public string $value;
    private function __construct() {}
    public function item(int $index): ?string {}
    public function contains(string $token): bool {}
    public function add(string ...$tokens): void {}
    public function remove(string ...$tokens): void {}
    public function toggle(string $token, ?bool $force = null): bool {}
    public function replace(string $token, string $newToken): bool {}
    public function supports(string $token): bool {}
    public function count(): int {}
    public function getIterator(): \Iterator {}
}

