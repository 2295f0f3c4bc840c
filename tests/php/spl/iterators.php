<?php
$tree = new RecursiveArrayIterator(['a' => 1, 'b' => ['c' => 2, 'd' => ['e' => 3]], 'f' => 4]);
foreach ([RecursiveIteratorIterator::LEAVES_ONLY, RecursiveIteratorIterator::SELF_FIRST, RecursiveIteratorIterator::CHILD_FIRST] as $mode) {
    foreach ($walk = new RecursiveIteratorIterator($tree, $mode) as $key => $value) {
        echo $key, $walk->getDepth(), ' ';
    }
    echo "\n";
}

$both = new AppendIterator;
$both->append(new LimitIterator(new InfiniteIterator(new ArrayIterator([1, 2])), 1, 4));
$both->append(new CallbackFilterIterator(new ArrayIterator(range(10, 15)), fn ($number) => $number % 2));
foreach ($ahead = new CachingIterator($both) as $number) {
    echo $number, $ahead->hasNext() ? ',' : "\n";
}

echo json_encode(iterator_to_array(new RegexIterator(new ArrayIterator(['a1', 'b', 'c3']), '/\d/', RegexIterator::GET_MATCH))), "\n";
echo new IteratorIterator(new ArrayIterator([1, 2, 3]))->count(), "\n";

$file = new SplTempFileObject;
$file->fwrite("a,b\n\n\"two\nlines\",\"x\"\"y\"\n");
$file->setCsvControl(',', '"', '');
$file->setFlags(SplFileObject::READ_CSV | SplFileObject::READ_AHEAD | SplFileObject::SKIP_EMPTY | SplFileObject::DROP_NEW_LINE);
echo json_encode(iterator_to_array($file)), "\n";

try {
    new SplFileInfo('/no/such/file')->getSize();
} catch (RuntimeException $error) {
    echo $error->getMessage(), "\n";
}
