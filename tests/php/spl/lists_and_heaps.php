<?php
$queue = new SplQueue;
foreach (['a', 'b', 'c'] as $job) {
    $queue[] = $job;
}
foreach ($queue as $key => $job) {
    echo "$key:$job ";
    if ($job === 'a') {
        $queue->enqueue('d');
    }
}
$queue->setIteratorMode(SplQueue::IT_MODE_DELETE);
echo implode(iterator_to_array($queue, false)), ' ', count($queue), "\n";

// Equal priorities come out in the order that PHP's sifting gives.
$tasks = new SplPriorityQueue;
foreach (str_split('abcdefghijk') as $index => $task) {
    $tasks->insert($task, $index % 3);
}
echo implode(iterator_to_array(unserialize(serialize($tasks)))), "\n";

$heap = new class extends SplMinHeap {
    protected function compare($left, $right): int
    {
        $this->extract();
        return 0;
    }
};
$heap->insert(1);
try {
    $heap->insert(2);
} catch (RuntimeException $error) {
    echo $error->getMessage(), ' ', var_export($heap->isCorrupted(), true), "\n";
}

$fixed = SplFixedArray::fromArray([2 => 'x']);
$copy = clone $fixed;
$copy[0] = 'y';
echo json_encode([$fixed, $copy]), "\n";

$storage = new SplObjectStorage;
$storage[$storage] = $fixed;
$weak = WeakReference::create($storage);
unset($storage);
gc_collect_cycles();
var_dump($weak->get());

class Bag extends ArrayObject
{
    public array $notes = [];
}
$bag = new Bag;
$bag->notes['first'][] = 1;
echo json_encode($bag->notes), "\n";
