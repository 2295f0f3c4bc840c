<?php

namespace Uri\WhatWg;

final readonly class Url
{
    public static function parse(string $uri, ?\Uri\WhatWg\Url $baseUrl = null, &$errors = null): ?static {}
    public function __construct(string $uri, ?\Uri\WhatWg\Url $baseUrl = null, &$softErrors = null) {}
    /** @alias get_component */
    public function getScheme(): string {}
    /** @alias with_component */
    public function withScheme(string $scheme): static {}
    /** @alias get_component */
    public function getUsername(): ?string {}
    /** @alias with_component */
    public function withUsername(?string $username): static {}
    /** @alias get_component */
    public function getPassword(): ?string {}
    /** @alias with_component */
    public function withPassword(?string $password): static {}
    /** @alias get_component */
    public function getAsciiHost(): ?string {}
    /** @alias get_component */
    public function getUnicodeHost(): ?string {}
    /** @alias with_component */
    public function withHost(?string $host): static {}
    /** @alias get_component */
    public function getPort(): ?int {}
    /** @alias with_component */
    public function withPort(?int $port): static {}
    /** @alias get_component */
    public function getPath(): string {}
    /** @alias with_component */
    public function withPath(string $path): static {}
    /** @alias get_component */
    public function getQuery(): ?string {}
    /** @alias with_component */
    public function withQuery(?string $query): static {}
    /** @alias get_component */
    public function getFragment(): ?string {}
    /** @alias with_component */
    public function withFragment(?string $fragment): static {}
    public function equals(\Uri\WhatWg\Url $url, \Uri\UriComparisonMode $comparisonMode = \Uri\UriComparisonMode::ExcludeFragment): bool {}
    public function toAsciiString(): string {}
    public function toUnicodeString(): string {}
    public function resolve(string $uri, &$softErrors = null): static {}
    public function __serialize(): array {}
    public function __unserialize(array $data): void {}
    public function __debugInfo(): array {}
}

class InvalidUrlException extends \Uri\InvalidUriException
{
    public readonly array $errors;
    public function __construct(string $message = "", array $errors = [], int $code = 0, ?\Throwable $previous = null) {}
}

final readonly class UrlValidationError
{
    public readonly string $context;
    public readonly \Uri\WhatWg\UrlValidationErrorType $type;
    public readonly bool $failure;
    public function __construct(string $context, \Uri\WhatWg\UrlValidationErrorType $type, bool $failure) {}
}

enum UrlValidationErrorType
{
    case DomainToAscii;
    case DomainToUnicode;
    case DomainInvalidCodePoint;
    case HostInvalidCodePoint;
    case Ipv4EmptyPart;
    case Ipv4TooManyParts;
    case Ipv4NonNumericPart;
    case Ipv4NonDecimalPart;
    case Ipv4OutOfRangePart;
    case Ipv6Unclosed;
    case Ipv6InvalidCompression;
    case Ipv6TooManyPieces;
    case Ipv6MultipleCompression;
    case Ipv6InvalidCodePoint;
    case Ipv6TooFewPieces;
    case Ipv4InIpv6TooManyPieces;
    case Ipv4InIpv6InvalidCodePoint;
    case Ipv4InIpv6OutOfRangePart;
    case Ipv4InIpv6TooFewParts;
    case InvalidUrlUnit;
    case SpecialSchemeMissingFollowingSolidus;
    case MissingSchemeNonRelativeUrl;
    case InvalidReverseSoldius;
    case InvalidCredentials;
    case HostMissing;
    case PortOutOfRange;
    case PortInvalid;
    case FileInvalidWindowsDriveLetter;
    case FileInvalidWindowsDriveLetterHost;
}

