<?php
// PHP itself runs out of stack on these.
final class Link { public ?Link $next = null; public ?Link $previous = null; }
$head = null;
$nested = [];
for ($i = 0; $i < 300_000; $i++) {
    $link = new Link();
    $link->next = $head;
    $head = $link;
    $nested = [$nested];
}
$weak = WeakReference::create($head);
unset($head, $link, $nested);
var_dump($weak->get());

$head = new Link();
for ($i = 1; $i < 300_000; $i++) {
    $head->previous = new Link();
    $head->previous->next = $head;
    $head = $head->previous;
}
$weak = WeakReference::create($head);
unset($head);
gc_collect_cycles();
var_dump($weak->get());
