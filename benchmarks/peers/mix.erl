%% `mix` on a torus, with an Erlang process for each vertex.
%% Arguments: SIDE ROUNDS DELAY JITTER, the last two in milliseconds. With a delay, each message goes
%% through `send_after`. Prints the seconds that the rounds took, and the sum of the outputs.
-module(mix).
-export([main/1]).

main(Arguments) ->
    [Side, Rounds, Delay, Jitter] = [list_to_integer(Text) || Text <- Arguments],
    Link = {Delay, Jitter},
    Main = self(),
    Vertices = lists:seq(0, Side * Side - 1),
    Pids = list_to_tuple([spawn(fun() -> vertex(Main, V, Rounds, Link) end) || V <- Vertices]),
    At = fun(Row, Column) ->
        element((Row + Side) rem Side * Side + (Column + Side) rem Side + 1, Pids)
    end,
    Start = erlang:monotonic_time(microsecond),
    [At(R, C) ! {neighbours, At(R + 1, C), At(R - 1, C), At(R, C + 1), At(R, C - 1)}
     || V <- Vertices, R <- [V div Side], C <- [V rem Side]],
    Total = lists:sum([receive {output, X} -> X end || _ <- Vertices]),
    Taken = (erlang:monotonic_time(microsecond) - Start) / 1.0e6,
    io:format("~f ~b~n", [Taken, Total band 16#ffffffff]),
    halt().

vertex(Main, V, Rounds, Link) ->
    receive {neighbours, A, B, C, D} -> Main ! {output, rounds(Rounds, V, Link, A, B, C, D)} end.

rounds(0, X, _, _, _, _, _) -> X;
rounds(Left, X, Link, A, B, C, D) ->
    %% One small integer holds the value and the round's parity, so that nothing is copied.
    Parity = Left band 1,
    Message = X bsl 1 bor Parity,
    case Link of
        {0, _} -> A ! Message, B ! Message, C ! Message, D ! Message;
        _ -> later(A, Message, Link), later(B, Message, Link),
             later(C, Message, Link), later(D, Message, Link)
    end,
    Sum = take(Parity) + take(Parity) + take(Parity) + take(Parity),
    rounds(Left - 1, (3 * X + Sum + 1) band 16#ffffffff, Link, A, B, C, D).

take(Parity) ->
    receive Message when is_integer(Message), Message band 1 =:= Parity -> Message bsr 1 end.

%% A hash draws the delay, since `rand` would be slower.
later(To, Message, {Delay, Jitter}) ->
    erlang:send_after(Delay - Jitter + erlang:phash2({To, Message}, 2 * Jitter + 1), To, Message).
