<?php

namespace Uri\Rfc3986;

final readonly class Uri
{
    public static function parse(string $uri, ?\Uri\Rfc3986\Uri $baseUrl = null): ?static {}
    public function __construct(string $uri, ?\Uri\Rfc3986\Uri $baseUrl = null) {}
    /** @alias get_component */
    public function getScheme(): ?string {}
    /** @alias get_component */
    public function getRawScheme(): ?string {}
    /** @alias with_component */
    public function withScheme(?string $scheme): static {}
    /** @alias get_component */
    public function getUserInfo(): ?string {}
    /** @alias get_component */
    public function getRawUserInfo(): ?string {}
    /** @alias with_component */
    public function withUserInfo(?string $userinfo): static {}
    /** @alias get_component */
    public function getUsername(): ?string {}
    /** @alias get_component */
    public function getRawUsername(): ?string {}
    /** @alias get_component */
    public function getPassword(): ?string {}
    /** @alias get_component */
    public function getRawPassword(): ?string {}
    /** @alias get_component */
    public function getHost(): ?string {}
    /** @alias get_component */
    public function getRawHost(): ?string {}
    /** @alias with_component */
    public function withHost(?string $host): static {}
    /** @alias get_component */
    public function getPort(): ?int {}
    /** @alias with_component */
    public function withPort(?int $port): static {}
    /** @alias get_component */
    public function getPath(): string {}
    /** @alias get_component */
    public function getRawPath(): string {}
    /** @alias with_component */
    public function withPath(string $path): static {}
    /** @alias get_component */
    public function getQuery(): ?string {}
    /** @alias get_component */
    public function getRawQuery(): ?string {}
    /** @alias with_component */
    public function withQuery(?string $query): static {}
    /** @alias get_component */
    public function getFragment(): ?string {}
    /** @alias get_component */
    public function getRawFragment(): ?string {}
    /** @alias with_component */
    public function withFragment(?string $fragment): static {}
    public function equals(\Uri\Rfc3986\Uri $uri, \Uri\UriComparisonMode $comparisonMode = \Uri\UriComparisonMode::ExcludeFragment): bool {}
    public function toString(): string {}
    public function toRawString(): string {}
    public function resolve(string $uri): static {}
    public function __serialize(): array {}
    public function __unserialize(array $data): void {}
    public function __debugInfo(): array {}
}

