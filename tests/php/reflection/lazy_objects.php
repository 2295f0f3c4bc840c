<?php
class Account
{
    public int $id;
    public string $owner;
}

$class = new ReflectionClass(Account::class);
$account = $class->newLazyGhost(function (Account $account) {
    echo "loading\n";
    $account->owner = 'Ada';
});
$class->getProperty('id')->setRawValueWithoutLazyInitialization($account, 7);
var_dump($account->id, $class->isUninitializedLazyObject($account), $class->getProperty('owner')->isLazy($account));
var_dump($account->owner, $class->getLazyInitializer($account));

try {
    $class->newLazyProxy(fn () => new Account, ReflectionClass::SKIP_DESTRUCTOR);
} catch (ReflectionException $error) {
    echo $error->getMessage(), "\n";
}
