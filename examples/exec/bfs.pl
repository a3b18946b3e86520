# Breadth-first search in Perl, speaking the JSON Lines exchange itself.
#
# locus run --graph grid:4x4 --protocol 'exec:perl bfs.pl' --check bfs
use strict;
use warnings;
use JSON::PP;

$| = 1;    # Flush every line.
my %is_root;

while (my $line = <STDIN>) {
    my $request = decode_json($line);
    my ($type, $vertex) = @$request{qw(type vertex)};
    my %answer = defined $vertex ? (vertex => $vertex + 0) : ();

    if ($type eq 'hello') {
        %answer = (version => 1, style => 'rounds');
    } elsif ($type eq 'create') {
        $is_root{$vertex} = $request->{root};
    } elsif ($type eq 'step' && ($is_root{$vertex} || grep { defined } @{$request->{inbox}})) {
        @answer{qw(output broadcast halt)} = ($request->{round}, JSON::PP::true, JSON::PP::true);
    }
    print encode_json(\%answer), "\n";
}
