<?php

// @extension dom

class DOMXPath
{
    /** @virtual */
    public DOMDocument $document;
    /** @virtual */
    public bool $registerNodeNamespaces;
    public function __construct(DOMDocument $document, bool $registerNodeNS = true) {}
    /** @tentative-return-type */
    public function evaluate(string $expression, ?DOMNode $contextNode = null, bool $registerNodeNS = true): mixed {}
    /** @tentative-return-type */
    public function query(string $expression, ?DOMNode $contextNode = null, bool $registerNodeNS = true): mixed {}
    /** @tentative-return-type */
    public function registerNamespace(string $prefix, string $namespace): bool {}
    /** @tentative-return-type */
    public function registerPhpFunctions(array|string|null $restrict = null): void {}
    public function registerPhpFunctionNS(string $namespaceURI, string $name, callable $callable): void {}
    public static function quote(string $str): string {}
}

