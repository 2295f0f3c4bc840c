<?php

// @extension dom

class DOMNodeList implements IteratorAggregate, Countable
{
    /** @virtual */
    public int $length;
    /** @alias count_members @tentative-return-type */
    public function count(): int {}
    /** @alias iterate_members */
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
    /** @alias count_members @tentative-return-type */
    public function count(): int {}
    /** @alias iterate_members */
    public function getIterator(): Iterator {}
}

