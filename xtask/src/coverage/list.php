<?php
// Prints each built-in on a line: its extension, kind, name and signature, between tabs.
declare(strict_types=1);

function signature(ReflectionFunctionAbstract $function): string
{
    $parameters = array_map(
        fn (ReflectionParameter $parameter): string => $parameter->getType() . ($parameter->isPassedByReference() ? ' &' : ' ')
            . ($parameter->isVariadic() ? '...$' : '$') . $parameter->getName() . ($parameter->isOptional() ? ' =' : ''),
        $function->getParameters(),
    );
    return '(' . implode(', ', $parameters) . '): ' . ($function->getReturnType() ?? $function->getTentativeReturnType());
}

foreach (get_loaded_extensions() as $name) {
    $extension = new ReflectionExtension($name);
    foreach ($extension->getFunctions() as $function) {
        echo "$name\tfunction\t$function->name\t", signature($function), "\n";
    }
    foreach ($extension->getClasses() as $class) {
        echo "$name\tclass\t$class->name\t", $class->getParentClass()->name ?? '', "\n";
        foreach ($class->getMethods() as $method) {
            echo $method->class === $class->name ? "$name\tmethod\t$class->name::$method->name\t" . signature($method) . "\n" : '';
        }
        foreach ($class->getReflectionConstants() as $constant) {
            echo $constant->class === $class->name ? "$name\tconstant\t$class->name::$constant->name\t\n" : '';
        }
    }
    foreach (['constant' => $extension->getConstants(), 'setting' => $extension->getINIEntries()] as $kind => $entries) {
        foreach (array_keys($entries) as $entry) {
            echo "$name\t$kind\t$entry\t\n";
        }
    }
}
