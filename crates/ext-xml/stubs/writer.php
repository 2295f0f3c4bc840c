<?php

// @extension xmlwriter

class XMLWriter
{
    /** @alias open_uri @tentative-return-type */
    public function openUri(string $uri): bool {}
    public static function toUri(string $uri): static {}
    /** @alias open_memory @tentative-return-type */
    public function openMemory(): bool {}
    public static function toMemory(): static {}
    public static function toStream($stream): static {}
    /** @tentative-return-type */
    public function setIndent(bool $enable): bool {}
    /** @tentative-return-type */
    public function setIndentString(string $indentation): bool {}
    /** @tentative-return-type */
    public function startComment(): bool {}
    /** @tentative-return-type */
    public function endComment(): bool {}
    /** @tentative-return-type */
    public function startAttribute(string $name): bool {}
    /** @tentative-return-type */
    public function endAttribute(): bool {}
    /** @tentative-return-type */
    public function writeAttribute(string $name, string $value): bool {}
    /** @tentative-return-type */
    public function startAttributeNs(?string $prefix, string $name, ?string $namespace): bool {}
    /** @tentative-return-type */
    public function writeAttributeNs(?string $prefix, string $name, ?string $namespace, string $value): bool {}
    /** @tentative-return-type */
    public function startElement(string $name): bool {}
    /** @tentative-return-type */
    public function endElement(): bool {}
    /** @tentative-return-type */
    public function fullEndElement(): bool {}
    /** @tentative-return-type */
    public function startElementNs(?string $prefix, string $name, ?string $namespace): bool {}
    /** @tentative-return-type */
    public function writeElement(string $name, ?string $content = null): bool {}
    /** @tentative-return-type */
    public function writeElementNs(?string $prefix, string $name, ?string $namespace, ?string $content = null): bool {}
    /** @tentative-return-type */
    public function startPi(string $target): bool {}
    /** @tentative-return-type */
    public function endPi(): bool {}
    /** @tentative-return-type */
    public function writePi(string $target, string $content): bool {}
    /** @tentative-return-type */
    public function startCdata(): bool {}
    /** @tentative-return-type */
    public function endCdata(): bool {}
    /** @tentative-return-type */
    public function writeCdata(string $content): bool {}
    /** @tentative-return-type */
    public function text(string $content): bool {}
    /** @tentative-return-type */
    public function writeRaw(string $content): bool {}
    /** @tentative-return-type */
    public function startDocument(?string $version = "1.0", ?string $encoding = null, ?string $standalone = null): bool {}
    /** @tentative-return-type */
    public function endDocument(): bool {}
    /** @tentative-return-type */
    public function writeComment(string $content): bool {}
    /** @tentative-return-type */
    public function startDtd(string $qualifiedName, ?string $publicId = null, ?string $systemId = null): bool {}
    /** @tentative-return-type */
    public function endDtd(): bool {}
    /** @tentative-return-type */
    public function writeDtd(string $name, ?string $publicId = null, ?string $systemId = null, ?string $content = null): bool {}
    /** @tentative-return-type */
    public function startDtdElement(string $qualifiedName): bool {}
    /** @tentative-return-type */
    public function endDtdElement(): bool {}
    /** @tentative-return-type */
    public function writeDtdElement(string $name, string $content): bool {}
    /** @tentative-return-type */
    public function startDtdAttlist(string $name): bool {}
    /** @tentative-return-type */
    public function endDtdAttlist(): bool {}
    /** @tentative-return-type */
    public function writeDtdAttlist(string $name, string $content): bool {}
    /** @tentative-return-type */
    public function startDtdEntity(string $name, bool $isParam): bool {}
    /** @tentative-return-type */
    public function endDtdEntity(): bool {}
    /** @tentative-return-type */
    public function writeDtdEntity(string $name, string $content, bool $isParam = false, ?string $publicId = null, ?string $systemId = null, ?string $notationData = null): bool {}
    /** @tentative-return-type */
    public function outputMemory(bool $flush = true): string {}
    /** @tentative-return-type */
    public function flush(bool $empty = true): string|int {}
}

function xmlwriter_open_uri(string $uri): XMLWriter|false {}
function xmlwriter_open_memory(): XMLWriter|false {}
function xmlwriter_set_indent(XMLWriter $writer, bool $enable): bool {}
function xmlwriter_set_indent_string(XMLWriter $writer, string $indentation): bool {}
function xmlwriter_start_comment(XMLWriter $writer): bool {}
function xmlwriter_end_comment(XMLWriter $writer): bool {}
function xmlwriter_start_attribute(XMLWriter $writer, string $name): bool {}
function xmlwriter_end_attribute(XMLWriter $writer): bool {}
function xmlwriter_write_attribute(XMLWriter $writer, string $name, string $value): bool {}
function xmlwriter_start_attribute_ns(XMLWriter $writer, ?string $prefix, string $name, ?string $namespace): bool {}
function xmlwriter_write_attribute_ns(XMLWriter $writer, ?string $prefix, string $name, ?string $namespace, string $value): bool {}
function xmlwriter_start_element(XMLWriter $writer, string $name): bool {}
function xmlwriter_end_element(XMLWriter $writer): bool {}
function xmlwriter_full_end_element(XMLWriter $writer): bool {}
function xmlwriter_start_element_ns(XMLWriter $writer, ?string $prefix, string $name, ?string $namespace): bool {}
function xmlwriter_write_element(XMLWriter $writer, string $name, ?string $content = null): bool {}
function xmlwriter_write_element_ns(XMLWriter $writer, ?string $prefix, string $name, ?string $namespace, ?string $content = null): bool {}
function xmlwriter_start_pi(XMLWriter $writer, string $target): bool {}
function xmlwriter_end_pi(XMLWriter $writer): bool {}
function xmlwriter_write_pi(XMLWriter $writer, string $target, string $content): bool {}
function xmlwriter_start_cdata(XMLWriter $writer): bool {}
function xmlwriter_end_cdata(XMLWriter $writer): bool {}
function xmlwriter_write_cdata(XMLWriter $writer, string $content): bool {}
function xmlwriter_text(XMLWriter $writer, string $content): bool {}
function xmlwriter_write_raw(XMLWriter $writer, string $content): bool {}
function xmlwriter_start_document(XMLWriter $writer, ?string $version = "1.0", ?string $encoding = null, ?string $standalone = null): bool {}
function xmlwriter_end_document(XMLWriter $writer): bool {}
function xmlwriter_write_comment(XMLWriter $writer, string $content): bool {}
function xmlwriter_start_dtd(XMLWriter $writer, string $qualifiedName, ?string $publicId = null, ?string $systemId = null): bool {}
function xmlwriter_end_dtd(XMLWriter $writer): bool {}
function xmlwriter_write_dtd(XMLWriter $writer, string $name, ?string $publicId = null, ?string $systemId = null, ?string $content = null): bool {}
function xmlwriter_start_dtd_element(XMLWriter $writer, string $qualifiedName): bool {}
function xmlwriter_end_dtd_element(XMLWriter $writer): bool {}
function xmlwriter_write_dtd_element(XMLWriter $writer, string $name, string $content): bool {}
function xmlwriter_start_dtd_attlist(XMLWriter $writer, string $name): bool {}
function xmlwriter_end_dtd_attlist(XMLWriter $writer): bool {}
function xmlwriter_write_dtd_attlist(XMLWriter $writer, string $name, string $content): bool {}
function xmlwriter_start_dtd_entity(XMLWriter $writer, string $name, bool $isParam): bool {}
function xmlwriter_end_dtd_entity(XMLWriter $writer): bool {}
function xmlwriter_write_dtd_entity(XMLWriter $writer, string $name, string $content, bool $isParam = false, ?string $publicId = null, ?string $systemId = null, ?string $notationData = null): bool {}
function xmlwriter_output_memory(XMLWriter $writer, bool $flush = true): string {}
function xmlwriter_flush(XMLWriter $writer, bool $empty = true): string|int {}
