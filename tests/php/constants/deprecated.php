<?php
require __DIR__ . '/../support.inc';

#[Deprecated(OLD)]
const OLD = 'use NEW';

class Api
{
    #[Deprecated(self::OLD, since: '2.0')]
    const OLD = 'gone';

    #[Deprecated]
    public function __call($name, $arguments) {}

    #[NoDiscard('it is the result')]
    public static function total() { return 1; }

    #[Deprecated([])]
    public static function broken() {}
}

attempt(fn() => [OLD, Api::OLD]);
new Api()->anything();
Api::total();
(void) Api::total();
call_user_func([Api::class, 'total']);
true && Api::total();
attempt(Api::broken(...));
