<?php
// Prints stubs of the functions, classes and constants that the arguments name, from this PHP's Reflection.

error_reporting(E_ALL & ~E_DEPRECATED);

function literal(mixed $value): string
{
    return match (true) {
        $value === null => 'null',
        $value === [] => '[]',
        is_resource($value), is_float($value) && !is_finite($value) => 'UNKNOWN',
        is_string($value) && preg_match('/[\0-\37]/', $value) => '"' . addcslashes($value, "\0..\37\"\\$") . '"',
        default => var_export($value, true),
    };
}

function type(?ReflectionType $type, bool $isInNamespace): string
{
    return $isInNamespace ? preg_replace('/(?<![\w\\\\])[A-Z]/', '\\\\$0', "$type") : "$type";
}

function attributes(Reflector $owner, string $indent): string
{
    $text = '';
    foreach ($owner->getAttributes() as $attribute) {
        $arguments = [];
        foreach ($attribute->getArguments() as $name => $value) {
            $arguments[] = (is_string($name) ? "$name: " : '') . literal($value);
        }
        $text .= "$indent#[\\{$attribute->getName()}" . ($arguments ? '(' . implode(', ', $arguments) . ')' : '') . "]\n";
    }
    return $text;
}

function parameter(ReflectionParameter $parameter, bool $isInNamespace): string
{
    // Only its printed form has a default as it was written.
    $default = preg_match('/ = (.*) ]$/s', "$parameter", $match) ? ' = ' . str_replace('<default>', 'UNKNOWN', $match[1]) : '';
    $default = $isInNamespace && str_contains($default, '::') ? ' = \\' . ltrim($default, ' =\\') : $default;
    return ($parameter->isPassedByReference() && $parameter->canBePassedByValue() ? '/** @prefer-ref */ ' : '')
        . ltrim(type($parameter->getType(), $isInNamespace) . ' ')
        . ($parameter->isPassedByReference() ? '&' : '') . ($parameter->isVariadic() ? '...' : '')
        . "\$$parameter->name$default";
}

function signature(ReflectionFunctionAbstract $function, bool $isInNamespace): string
{
    $parameters = array_map(fn ($parameter) => parameter($parameter, $isInNamespace), $function->getParameters());
    $result = type($function->getReturnType() ?? $function->getTentativeReturnType(), $isInNamespace);
    return 'function ' . ($function->returnsReference() ? '&' : '') . $function->getShortName()
        . '(' . implode(', ', $parameters) . ')' . ($result ? ": $result" : '');
}

function modifiers(int $bits): string
{
    return implode(' ', Reflection::getModifierNames($bits));
}

function heading(ReflectionClass $class): string
{
    $parent = $class->getParentClass();
    $implied = $class->isEnum() ? ['UnitEnum', 'BackedEnum'] : ($parent ? $parent->getInterfaceNames() : []);
    foreach ($class->getInterfaces() as $interface) {
        array_push($implied, ...$interface->getInterfaceNames());
    }
    $root = $class->inNamespace() ? '\\' : '';
    $interfaces = implode(", $root", array_diff($class->getInterfaceNames(), $implied));
    $backing = $class->isEnum() ? new ReflectionEnum($class->name)->getBackingType() : null;
    $keyword = $class->isEnum() ? 'enum' : ($class->isInterface() ? 'interface' : ltrim(modifiers($class->getModifiers()) . ' class'));
    return "$keyword {$class->getShortName()}" . ($backing ? ": $backing" : '') . ($parent ? " extends $root$parent->name" : '')
        . ($interfaces ? ($class->isInterface() ? ' extends ' : ' implements ') . $root . $interfaces : '');
}

function members(ReflectionClass $class): Generator
{
    $own = fn (array $members) => array_filter($members, fn ($member) => $member->class === $class->name);
    foreach ($own($class->getReflectionConstants()) as $constant) {
        $value = $constant->getValue();
        $type = ltrim(type($constant->getType(), $class->inNamespace()) . ' ');
        yield attributes($constant, '    ') . '    ' . ($constant->isEnumCase()
            ? "case $constant->name" . ($value instanceof BackedEnum ? ' = ' . literal($value->value) : '')
            : modifiers($constant->getModifiers()) . " const $type$constant->name = " . literal($value)) . ';';
    }
    if ($class->isEnum()) {
        return;
    }
    foreach ($own($class->getProperties()) as $property) {
        $hasDefault = $property->hasDefaultValue() && ($property->hasType() || $property->getDefaultValue() !== null);
        $modifiers = str_replace(['protected(set) readonly', 'virtual '], ['readonly', ''], modifiers($property->getModifiers()));
        yield ($property->isVirtual() ? "    /** @virtual */\n" : '')
            . "    $modifiers " . ltrim(type($property->getType(), $class->inNamespace()) . ' ') . "\$$property->name"
            . ($hasDefault ? ' = ' . literal($property->getDefaultValue()) : '') . ';';
    }
    foreach ($own($class->getMethods()) as $method) {
        $bits = $method->getModifiers() & ~($class->isInterface() ? ReflectionMethod::IS_ABSTRACT : 0);
        yield ($method->hasTentativeReturnType() ? "    /** @tentative-return-type */\n" : '') . attributes($method, '    ')
            . '    ' . modifiers($bits) . ' ' . signature($method, $class->inNamespace()) . ($method->isAbstract() ? ';' : ' {}');
    }
}

/** Each declaration whose name matches, as its reflector and its stub. */
function stubs(string $pattern): Generator
{
    $matching = fn (array $names) => array_filter($names, fn ($name) => fnmatch($pattern, $name, FNM_NOESCAPE));
    foreach ($matching(array_keys(get_defined_constants())) as $name) {
        $constant = new ReflectionConstant($name);
        yield $constant => "const {$constant->getShortName()} = " . literal($constant->getValue()) . ';';
    }
    foreach ($matching([...get_declared_interfaces(), ...get_declared_classes()]) as $name) {
        $class = new ReflectionClass($name);
        yield $class => heading($class) . "\n{\n" . implode("\n", [...members($class), "}\n"]);
    }
    foreach ($matching(get_defined_functions()['internal']) as $name) {
        $function = new ReflectionFunction($name);
        yield $function => signature($function, $function->inNamespace()) . ' {}';
    }
}

echo "<?php\n\n";
$namespace = '';
foreach (array_slice($argv, 1) as $pattern) {
    $count = 0;
    foreach (stubs($pattern) as $reflector => $stub) {
        if ($reflector->getNamespaceName() !== $namespace) {
            $namespace = $reflector->getNamespaceName();
            echo "namespace $namespace;\n\n";
        }
        echo attributes($reflector, ''), $stub, "\n";
        $count++;
    }
    if ($count === 0) {
        fwrite(STDERR, "This PHP declares nothing named $pattern\n");
        exit(1);
    }
}
