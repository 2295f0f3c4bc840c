<?php
require __DIR__ . '/../support.inc';

#[AllowDynamicProperties]
class Order
{
    public array $lines = [];
    public int $total;
    public string $label { get => 'order'; }
}

$uses = [
    'read' => fn($order) => $order->lines,
    'append' => fn($order) => $order->lines[] = 1,
    'isset' => fn($order) => isset($order->total),
    'dynamic' => fn($order) => $order->note = 'x',
    'virtual' => fn($order) => $order->label,
    'cast' => fn($order) => (array) $order,
    'variables' => fn($order) => get_object_vars($order),
    'json' => fn($order) => json_encode($order),
    'serialize' => fn($order) => serialize($order),
    'compare' => fn($order) => $order == new Order,
    'clone' => fn($order) => (clone $order)->lines,
    'walk' => fn($order) => array_walk($order, fn() => null),
];
$class = new ReflectionClass(Order::class);
foreach ($uses as $name => $use) {
    foreach ([$class->newLazyGhost(fn() => null), $class->newLazyProxy(fn() => new Order)] as $order) {
        echo $name, ': ', json_encode($use($order)), $class->isUninitializedLazyObject($order) ? " lazy\n" : " ready\n";
    }
}

echo "A failed initialiser is rolled back.\n";
$order = $class->newLazyGhost(function (Order $order) {
    $order->lines = [1];
    throw new Exception('no database');
});
$class->getProperty('total')->setRawValueWithoutLazyInitialization($order, '7');
attempt(fn() => $order->lines);
var_dump((array) $order, $class->isUninitializedLazyObject($order));
attempt(fn() => $class->newLazyProxy(fn() => new stdClass)->lines);
attempt(fn() => $class->newLazyGhost(fn() => 1)->lines);
