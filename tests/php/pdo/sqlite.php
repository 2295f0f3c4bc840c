<?php
$database = PDO::connect('sqlite::memory:');
$database->exec('CREATE TABLE pets (id INTEGER PRIMARY KEY, kind TEXT, name TEXT UNIQUE, weight REAL)');
$insert = $database->prepare('INSERT INTO pets (kind, name, weight) VALUES (?, ?, ?)');
foreach ([['cat', 'Tom', 4.5], ['dog', "O'Rex", null], ['cat', 'Kit', 1]] as $row) {
    $insert->execute($row);
}

$database->beginTransaction();
echo $database->exec('DELETE FROM pets'), ' ', $database->lastInsertId(), "\n";
$database->rollBack();

foreach ([PDO::FETCH_BOTH, PDO::FETCH_OBJ, PDO::FETCH_KEY_PAIR, PDO::FETCH_COLUMN | PDO::FETCH_GROUP] as $mode) {
    echo json_encode($database->query('SELECT kind, weight FROM pets')->fetchAll($mode)), "\n";
}

try {
    $insert->execute(['cat', 'Tom', 1]);
} catch (PDOException $error) {
    echo $error->getCode(), ' ', $error->getMessage(), "\n";
}

$database->createAggregate('joined', fn ($all, $row, $name) => $all . $name, fn ($all) => $all);
$database->createFunction('refuse', fn () => throw new LogicException('refused'));
echo $database->query('SELECT joined(name) FROM pets')->fetchColumn(), "\n";
try {
    $database->query('SELECT refuse()');
} catch (LogicException $error) {
    echo $error->getMessage(), "\n";
}
