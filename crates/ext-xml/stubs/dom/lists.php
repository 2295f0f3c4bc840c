<?php

// @extension dom

class DOMNodeList implements IteratorAggregate, Countable
{
    /** @virtual */
    public int $length;
    /** @tentative-return-type */
    public function count(): int {}
    public function getIterator(): Iterator {}
    public function item(int $index) {}
}

class DOMNamedNodeMap implements IteratorAggregate, Countable
{
    /** @virtual */
    public int $length;
    /** @tentative-return-type */
    public function getNamedItem(string $qualifiedName): ?DOMNode {}
    /** @tentative-return-type */
    public function getNamedItemNS(?string $namespace, string $localName): ?DOMNode {}
    /** @tentative-return-type */
    public function item(int $index): ?DOMNode {}
    /** @tentative-return-type */
    public function count(): int {}
    public function getIterator(): Iterator {}
}

